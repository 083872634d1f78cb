/* Shows the graph as a table, when Graphviz was not available to lay it out. */
function makeTable(stage) {
  function row(frame, node, k) {
    const grad = frame.grads?.[k], waiting = frame.phase === BACKWARD && node.wantsGrad && !grad;
    return html("tr", {class: classesOf(frame, k)}, html("th", {}, node.name), html("td", {}, node.call),
                html("td", {}, hasData(frame, k) ? node.data.text : "?"),
                html("td", {class: waiting ? "not-yet" : "grad"}, waiting ? "not yet" : grad?.text));
  }

  function show(frame) {
    const heading = html("tr", {}, ...["Node", "Made by", "Data", "Gradient"].map(text => html("th", {}, text)));
    stage.replaceChildren(html("table", {}, heading, ...nodes.map((node, k) => row(frame, node, k))));
    stage.querySelector(".active")?.scrollIntoView({block: "nearest"});
  }
  return {show};
}
