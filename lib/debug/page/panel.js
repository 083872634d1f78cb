/* The panel under the graph says what the frame shows, in words and in large numbers. */
function term(kind, quantity, caption) {
  const map = heatMap(quantity, {}, true), wordy = !isNumber(quantity);
  const text = wordy ? quantity.text.slice(shapeOf(quantity).length) : rounded(quantity.text, 6);
  return html("div", {class: `term ${kind} ${wordy ? "wordy" : ""}`}, map ?? html("b", {}, text),
              html("small", {}, shortened(caption, 48) + (wordy ? ` ${shapeOf(quantity)}` : "")));
}

const sign = text => html("span", {class: "sign"}, text);
const equation = (...parts) => html("div", {class: "equation"}, ...parts);

function aboutNode(node) {
  const file = node.site.split("/").at(-1);
  return html("p", {}, node.rule, file && html("code", {}, `${file}  ${node.source}`));
}

function forwardPanel(node) {
  const inputs = node.inputs.filter(j => j >= 0).slice(0, 4).map(j => term("", nodes[j].data, nodes[j].name));
  const more = node.inputs.length > 4 || node.hidden;
  return [html("h2", {}, `${node.name} = ${node.call}`), aboutNode(node),
          equation(...inputs, more && sign("\u2026"), sign("\u2192"), term("contribution", node.data, node.name))];
}

/* A long list is cut to one line. Its end is kept, because that is where it changes. */
function chips(id, title, list) {
  const names = [];
  let room = byId("panel").clientWidth / parseFloat(getComputedStyle(document.body).fontSize) - 14;
  for (const k of [...list].reverse()) {
    const name = shortened(nodes[k].name, 16);
    if ((room -= 1.3 + 0.7 * name.length) < 0) break;
    names.unshift(name);
  }
  if (names.length < list.length) names.unshift(`${list.length - names.length} more`);
  return html("div", {class: "list", id}, html("b", {}, title),
              html("div", {}, ...names.map(name => html("span", {class: "chip"}, name))));
}

function sortPanel(frame) {
  return [html("h2", {}, frame.says), chips("stack", "Stack", frame.stack),
          chips("visited", "Visited", frame.visited), chips("order", "Order", frame.order)];
}

function edgePanel(frame) {
  const {step, edge} = frame, node = nodes[frame.node], target = nodes[targetOf(frame)];
  const factors = edge.local ? [sign("\u00d7"), term("local", edge.local, "local derivative")] : [];
  const summed = edge.summed && html("div", {class: "term"}, html("small", {}, `summed over ${edge.summed}`));
  return [html("h2", {}, `${node.name} = ${node.call} passes its gradient to ${target.name}`), aboutNode(node),
          equation(term("upstream", step.upstream, "upstream"), ...factors, summed, sign(edge.local ? "=" : "\u2192"),
                   term("contribution", edge.contribution, "contribution"), sign("\u21d2"),
                   term("total", edge.total, `gradient of ${target.name} so far`))];
}

function panelFor(frame) {
  if (frame.phase === SORT) return sortPanel(frame);
  if (frame.edge) return edgePanel(frame);
  if (!frame.says) return forwardPanel(nodes[frame.node]);
  const leaves = frame.finished ? nodes.filter(node => node.leaf && node.grad) : [];
  return [html("h2", {}, frame.says), html("p", {}, frame.note),
          equation(...leaves.slice(0, 6).map(leaf => term("upstream", leaf.grad, `gradient of ${leaf.name}`)),
                   leaves.length > 6 && sign("\u2026"))];
}
