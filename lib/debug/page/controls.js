/* Keys, buttons and the slider. The URL holds the frame's number, so that a slide can link to a
 * frame. */
const view = recording.layout ? makeDrawing(byId("stage")) : makeTable(byId("stage"));
const keys = ["Blue nodes are variables and parameters", "Orange: on the stack. Green: sorted",
              "A dashed box means no gradient yet, not a gradient of 0"];
const phaseButtons = [...byId("phases").children];
let current = 0, timer = null;

function go(position) {
  current = Math.min(Math.max(position, 0), frames.length - 1);
  const frame = frames[current];
  byId("panel").replaceChildren(...panelFor(frame));
  byId("key").textContent = keys[frame.phase];
  byId("slider").value = current;
  byId("count").textContent = `${current + 1} / ${frames.length}`;
  phaseButtons.forEach((button, phase) => button.setAttribute("aria-current", phase === frame.phase));
  view.show(frame);
  try {
    history.replaceState(null, "", `#${current + 1}`);
  } catch {
    /* A sandboxed frame may not change its address. */
  }
}

function setPlaying(on) {
  clearInterval(timer);
  timer = on ? setInterval(() => current < frames.length - 1 ? go(current + 1) : setPlaying(false), 1200) : null;
  byId("play").textContent = on ? "Pause" : "Play";
}

const goToPhase = phase => go(frames.findIndex(frame => frame.phase === phase));
const goToAddress = () => go((parseInt(location.hash.slice(1), 10) || 1) - 1);
const actions = {
  next: () => go(current + 1), previous: () => go(current - 1), play: () => setPlaying(!timer),
  "zoom-in": () => view.camera?.zoom(1.25), "zoom-out": () => view.camera?.zoom(0.8), fit: () => view.camera?.fit(),
};
/* A presenter's remote sends PageDown and PageUp. */
const shortcuts = {
  ArrowRight: actions.next, PageDown: actions.next, ArrowLeft: actions.previous, PageUp: actions.previous,
  Home: () => go(0), End: () => go(frames.length), " ": actions.play,
  "+": actions["zoom-in"], "=": actions["zoom-in"], "-": actions["zoom-out"], 0: actions.fit,
  1: () => goToPhase(FORWARD), 2: () => goToPhase(SORT), 3: () => goToPhase(BACKWARD),
};

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
phaseButtons.forEach((button, phase) => button.addEventListener("click", () => goToPhase(phase)));
byId("slider").addEventListener("input", event => go(Number(event.target.value)));
addEventListener("hashchange", goToAddress);
addEventListener("resize", () => go(current));
addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(shortcuts, event.key)) return;
  event.preventDefault();
  shortcuts[event.key]();
});

const notices = [recording.leftOut, !recording.layout &&
  "This is a table because Graphviz was not found. To see the graph, install it (apt-get install " +
  "graphviz, or brew install graphviz) and save the page again."].filter(notice => notice);
byId("notice").textContent = notices.join(" ");
byId("notice").hidden = !notices.length;
byId("zoom").hidden = !view.camera;
byId("slider").max = frames.length - 1;
document.title = `${nodes[root].name} \u2013 stepgrad`;
goToAddress();
