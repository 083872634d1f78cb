/* Operates the page as a user would, with keys and clicks, and checks what it shows. .ci/page.sh
 * adds this script to a page, after a line that names the scenario. */
(() => {
  const failures = [];
  addEventListener("error", event => failures.push(event.message));
  const all = selector => [...document.querySelectorAll(selector)];
  const text = selector => all(selector).map(element => element.textContent).join(" ");
  const press = (key, times = 1) => {
    while (times--) document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  };
  const expect = (what, got, wanted) => {
    if (got !== wanted) failures.push(`${what}: got ${got}, expected ${wanted}`);
  };
  const box = name => all(".node").find(node => node.querySelector(".name, th")?.textContent === name);
  const shown = (name, kind) => box(name).querySelector(kind)?.textContent;
  const viewWidth = () => document.querySelector("#stage > svg").viewBox.baseVal.width;

  function inView(element) {
    const inner = element.getBoundingClientRect(), outer = document.getElementById("stage").getBoundingClientRect();
    return inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom;
  }

  /* Every frame must draw, fit its panel, and keep its active node in sight. */
  function playThrough() {
    const slider = document.getElementById("slider"), panel = document.getElementById("panel");
    press("Home");
    for (let i = 0; i <= slider.max; i++, press("ArrowRight")) {
      expect("the slider", Number(slider.value), i);
      expect(`frame ${i} says undefined`, /undefined|NaN|null/.test(text("#panel") + text("#stage")), false);
      expect(`frame ${i} overflows`, panel.scrollHeight > panel.clientHeight || panel.scrollWidth > panel.clientWidth, false);
      expect(`frame ${i} shows its node`, all(".node.active").every(inView), true);
    }
  }

  function searchAndBackward() {
    press("2");
    press("ArrowRight", 2);
    expect("the stack", text("#stack .chip"), "y b a");
    press("3");
    press("ArrowLeft");
    expect("the visited set", text("#visited .chip"), "y b a c 0 z");
    expect("the order", text("#order .chip"), "a b 0 z c y");
    press("ArrowRight");
    expect("z at the start", shown("z", ".not-yet"), "not yet");
    press("End");
    expect("z at the end", `${shown("z", ".grad")} ${shown("z", ".not-yet")}`, "0 undefined");
    press("ArrowLeft");
    expect("the second use of a", text("#panel .term b"), "1 3 3 6");
    press("ArrowLeft");
    expect("a after its first use", shown("a", ".grad"), "3");
  }

  const scenarios = {
    scalars() {
      expect("b before it is computed", shown("b", ".data"), "?");
      document.getElementById("next").click();
      expect("b after", shown("b", ".data"), "9");
      searchAndBackward();
      expect("the callout", text("#callout text"), "1 \u00d7 3 = 3");
      expect("active edges", all(".edge.active").length, 1);
      const slider = document.getElementById("slider");
      slider.value = 0;
      slider.dispatchEvent(new Event("input"));
      expect("the phase", text("[aria-current=true]"), "1 Forward");
      const width = viewWidth();
      press("+");
      expect("zooming in", viewWidth() < width, true);
      press("0");
      expect("fitting", viewWidth(), width);
    },
    tensors() {
      const cells = [...box("x").querySelectorAll(".heat rect")].map(cell => cell.getAttribute("fill"));
      expect("the colours of 1, -2, 5 and 0", [0, 1, 4, 5].map(i => cells[i]).join(),
             "hsl(14 80% 91.6%),hsl(208 80% 83.2%),hsl(14 80% 58%),hsl(208 80% 100%)");
      expect("a large tensor's cells", box("wide").querySelectorAll(".heat").length, 0);
      press("End");
      press("ArrowLeft");
      expect("the summed axes", /summed over axis 0/.test(text("#panel")), true);
      expect("w's contribution", text("#panel .contribution title"), "1000 600 600");
    },
    wordy() {
      document.getElementById("panel").style.width = "55rem"; /* as on a 4:3 projector */
      press("End");
      press("ArrowLeft");
      expect("the rule and the source", /one_hot.*sg_site here/.test(text("#panel p")), true);
    },
    labels() {
      press("ArrowRight");
      expect("the label", text("#panel h2"), "#1 = exp(<" + "/script><img src=x> \"\\N\" &lt;\\x0a\u03b8)");
      expect("images", all("img").length, 0);
    },
    large() {
      expect("the notice", /48 of 1000001 nodes.*Left out: 999953 add/.test(text("#notice")), true);
      press("End");
      expect("x's whole gradient", text("#panel .term b"), "1.0000e+6");
    },
    table() {
      expect("the notice", /install graphviz/.test(text("#notice")), true);
      expect("rows", all("tr.node").length, 6);
      searchAndBackward();
    },
  };

  try {
    scenarios[scenario]();
    playThrough();
  } catch (error) {
    failures.push(error.stack);
  }
  document.body.dataset.verdict = failures.slice(0, 5).join("; ").replaceAll("\n", " ") || "passed";
})();
