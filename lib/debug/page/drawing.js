/* Draws the graph at the positions that Graphviz has chosen. */

/* Graphviz measures in inches, with y pointing up. An edge is a chain of cubic curves. */
function readLayout(text) {
  const boxes = [], curves = {};
  for (const [kind, ...words] of text.split(";").map(line => line.split(" "))) {
    const [a, b, ...rest] = words.map(Number), points = rest.map(inches => 72 * inches);
    if (kind === "node")
      boxes[a] = {x: 72 * b - points[1] / 2, y: -points[0] - points[2] / 2, width: points[1], height: points[2]};
    if (kind === "edge") {
      const pairs = Array.from({length: rest[0]}, (_, i) => `${points[1 + 2 * i]} ${-points[2 + 2 * i]}`);
      (curves[[a, b]] ??= []).push(`M${pairs[0]} C${pairs.slice(1).join(" ")}`);
    }
  }
  return {boxes, curves};
}

function enclosing(boxes, margin = 0) {
  const x = Math.min(...boxes.map(b => b.x)) - margin, y = Math.min(...boxes.map(b => b.y)) - margin;
  return {x, y, width: Math.max(...boxes.map(b => b.x + b.width)) + margin - x,
          height: Math.max(...boxes.map(b => b.y + b.height)) + margin - y};
}

const label = (x, y, kind, text, anchor = "start") => svg("text", {x, y, class: kind, "text-anchor": anchor}, text);

/* A gradient that has not arrived is an empty, dashed box, so it cannot be mistaken for a
 * number. */
const hole = (x, y, width, height) => [svg("rect", {class: "hole", x, y, width, height, rx: 4}),
                                       label(x + width / 2, y + height / 2 + 5, "not-yet", "not yet", "middle")];

function numberLines(width, data, grad, showGrad) {
  const lines = [label(10, 52, "quiet", "data"), label(width - 10, 52, "data", data ? brief(data) : "?", "end")];
  if (showGrad)
    lines.push(label(10, 77, "quiet", "grad"),
               ...grad ? [label(width - 10, 77, "grad", brief(grad), "end")] : hole(52, 61, width - 60, 22));
  return lines;
}

/* Shows a heat map, or the range of an array that is too large for one. */
function thumbnail(quantity, x, width, kind) {
  const range = /from (\S+) to ([^,]+)/.exec(quantity.text), middle = x + width / 2;
  const lines = range ? [`${rounded(range[1], 2)} to`, rounded(range[2], 2)] : [quantity.text.includes("nan") ? "nan" : ""];
  return [heatMap(quantity, {x, y: 70, width, height: 54}) ??
          svg("g", {class: "range"}, ...lines.map((line, i) => label(middle, 92 + 20 * i, kind, line, "middle")))];
}

function arrayLines(node, width, data, grad, showGrad) {
  const half = width / 2 - 15;
  const lines = [label(10, 45, "quiet", shortened(shapeOf(node.data), width / 8)), label(10 + half / 2, 64, "quiet", "data", "middle"),
                 ...data ? thumbnail(data, 10, half, "data") : [label(10 + half / 2, 102, "data", "?", "middle")]];
  if (showGrad)
    lines.push(label(20 + 1.5 * half, 64, "quiet", "grad", "middle"),
               ...grad ? thumbnail(grad, 20 + half, half, "grad") : hole(20 + half, 70, half, 54));
  return lines;
}

function boxContents(frame, k, {width, height}) {
  const node = nodes[k], data = hasData(frame, k) && node.data;
  const parts = [svg("title", {}, `${node.name} = ${node.call}\n${node.data.text}\n${node.site}`),
                 svg("rect", {width, height, rx: 9})];
  if (node.plain) {
    parts.push(label(width / 2, 24, "data", brief(node.data), "middle"));
  } else {
    const op = shortened(node.op, 14), room = (width - 26 - 8 * op.length) / 13;
    const shown = [data, frame.grads?.[k], frame.phase === BACKWARD && node.wantsGrad];
    parts.push(label(10, 25, "name", shortened(node.name, Math.floor(room))), label(width - 10, 25, "quiet", op, "end"),
               ...isNumber(node.data) ? numberLines(width, ...shown) : arrayLines(node, width, ...shown));
  }
  if (node.hidden) parts.push(label(0, height + 17, "quiet", `+ ${node.hidden} not drawn`));
  if (frame.order?.includes(k))
    parts.push(svg("g", {class: "badge"}, svg("circle", {r: 14}), label(0, 5, "", String(frame.order.indexOf(k) + 1), "middle")));
  return parts;
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/* Shows upstream x local = contribution, with a line to the active edge. It goes in the nearest
 * free place. If none is near, it may cover any node except the two ends of the edge. */
function drawCallout(callout, {step, edge}, path, ends, boxes) {
  const part = (kind, quantity) => svg("tspan", {class: kind}, brief(quantity));
  const point = path.getPointAtLength(path.getTotalLength() / 2);
  const text = svg("text", {x: point.x, y: point.y, "text-anchor": "middle"}, part("upstream", step.upstream),
                   ...edge.local ? [" \u00d7 ", part("local", edge.local)] : [],
                   edge.local && !edge.summed ? " = " : " \u2192 ", part("contribution", edge.contribution));
  callout.append(text);
  const box = enclosing([text.getBBox()], 7);
  const places = [0, -0.45, 0.45].flatMap(side => Array.from({length: 40}, (_, i) =>
    ({x: side * box.width, y: (i % 2 ? 1 : -1) * (40 + 4 * i)})));
  places.sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));
  const moved = shift => ({...box, x: box.x + shift.x, y: box.y + shift.y});
  const avoiding = others => places.find(shift => !others.some(other => overlap(enclosing([other], 8), moved(shift))));
  const shift = avoiding(boxes) ?? avoiding(ends) ?? places[0];
  text.setAttribute("transform", `translate(${shift.x} ${shift.y})`);
  callout.prepend(svg("line", {x1: point.x, y1: point.y + shift.y, x2: point.x, y2: point.y}), svg("rect", {...moved(shift), rx: 8}));
  return moved(shift);
}

function arrow(id, colour, size) {
  return svg("marker", {id, viewBox: "0 0 10 10", refX: 8, refY: 5, markerWidth: size, markerHeight: size,
                        markerUnits: "userSpaceOnUse", orient: "auto-start-reverse"},
             svg("path", {d: "M0 0L10 5L0 10z", fill: colour}));
}

function makeDrawing(stage) {
  const {boxes, curves} = readLayout(recording.layout);
  const paths = nodes.map((node, k) => node.inputs.map(j => j >= 0 && svg("path", {d: curves[[j, k]].shift()})));
  const groups = boxes.map(box => svg("g", {transform: `translate(${box.x} ${box.y})`}));
  const callout = svg("g", {id: "callout"});
  const canvas = svg("svg", {role: "img", "aria-label": "The graph"},
                     svg("defs", {}, arrow("arrow", "#7c8698", 13), arrow("active-arrow", "#d55e00", 22)),
                     ...paths.flat(), ...groups, callout);
  stage.replaceChildren(canvas);
  const whole = enclosing([...boxes, ...paths.flat().filter(path => path).map(path => path.getBBox())], 26);
  const camera = makeCamera(canvas, {...whole, y: whole.y - 36, height: whole.height + 72});

  function show(frame) {
    groups.forEach((group, k) => {
      group.setAttribute("class", classesOf(frame, k));
      group.replaceChildren(...boxContents(frame, k, boxes[k]));
      paths[k].forEach((path, i) => {
        const active = k === frame.node && (frame.phase === FORWARD || i === frame.input);
        if (path) path.setAttribute("class", !active ? "edge" : frame.phase === FORWARD ? "edge active" : "edge active back");
      });
    });
    callout.replaceChildren();
    const first = nodes.findIndex(node => !node.leaf), opening = frame === frames[0] && first >= 0 ? first : undefined;
    const focus = [frame.node ?? opening, targetOf(frame)].filter(k => k !== undefined).map(k => boxes[k]);
    if (frame.edge) focus.push(drawCallout(callout, frame, paths[frame.node][frame.input], focus, boxes));
    camera.follow(focus.reverse());
  }
  return {show, camera};
}
