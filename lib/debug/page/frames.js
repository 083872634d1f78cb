/* Turns the recording into frames. A frame describes what is shown at one position of the slider:
 *
 *   phase             FORWARD, SORT or BACKWARD
 *   node, input       the active node, and which of its edges is active
 *   computed          how many nodes of the order have their data
 *   stack, visited, order   the state of the depth-first search
 *   grads             the gradient of each node, where one has arrived
 *   step, edge        of backward, as the library's stepper recorded them
 */
const recording = JSON.parse(document.getElementById("recording").textContent);
const nodes = recording.nodes;
const root = nodes.length - 1;
const [FORWARD, SORT, BACKWARD] = [0, 1, 2];

function forwardFrames() {
  const frames = [{phase: FORWARD, computed: 0, says: "The forward pass starts from the leaves",
                   note: "Each op computes its result at once, and remembers its inputs."}];
  nodes.forEach((node, k) => {
    if (!node.leaf) frames.push({phase: FORWARD, computed: k + 1, node: k});
  });
  return frames;
}

/* Repeats the depth-first search of lib/graph/sort.c, because the library keeps only its result. */
function searchFrames() {
  const frames = [], stack = [], visited = [], order = [];
  const show = (says, node, input) => frames.push(
    {phase: SORT, says, node, input, stack: [...stack], visited: [...visited], order: [...order]});
  function visit(k, says, from, input) {
    stack.push(k);
    visited.push(k);
    show(says, from, input);
    nodes[k].inputs.forEach((j, i) => {
      if (visited.includes(j)) show(`${nodes[j].name} was visited before, so it is skipped`, k, i);
      else if (j >= 0) visit(j, `Go down from ${nodes[k].name} to ${nodes[j].name}`, k, i);
    });
    order.push(stack.pop());
    const reason = nodes[k].inputs.length ? "has all its inputs in the order" : "has no inputs";
    show(`${nodes[k].name} ${reason}, so it joins the order`, k);
  }
  visit(root, `The depth-first search starts at the root, ${nodes[root].name}`, root);
  show(`The topological order ${recording.leftOut ? "of the part that is drawn " : ""}is complete. Backward reverses it`);
  return frames;
}

function backwardFrames() {
  if (!nodes[root].wantsGrad)
    return [{phase: BACKWARD, grads: [], says: "No gradient can flow from this root",
             note: "It depends on no variable or parameter."}];
  const grads = [], frames = [];
  const show = frame => frames.push({phase: BACKWARD, grads: [...grads], ...frame});
  const many = nodes[root].data.shape.some(size => size !== 1);
  grads[root] = nodes[root].grad;
  show({node: root, says: `Backward starts at the root: d ${nodes[root].name} / d ${nodes[root].name} = 1`,
        note: many ? "This root holds many numbers, so these are the gradients of their sum."
                   : "No other gradient has arrived yet."});
  for (const step of recording.steps) {
    grads[step.node] = step.upstream;
    for (const edge of step.edges) {
      const target = nodes[step.node].inputs[edge.input];
      if (target < 0) continue;
      grads[target] = edge.total;
      show({node: step.node, input: edge.input, step, edge});
    }
  }
  nodes.forEach((node, k) => { grads[k] = node.grad; });
  show({says: "Every gradient has arrived", finished: true});
  return frames;
}

const frames = [...forwardFrames(), ...searchFrames(), ...backwardFrames()];

/* These say how a frame shows one node. */
function targetOf(frame) {
  return frame.input === undefined ? undefined : nodes[frame.node].inputs[frame.input];
}

function hasData(frame, k) {
  return frame.phase !== FORWARD || nodes[k].leaf || k < frame.computed;
}

function classesOf(frame, k) {
  const node = nodes[k];
  const classes = frame.phase === SORT
    ? {stacked: frame.stack.includes(k), listed: frame.order.includes(k)}
    : {learns: node.leaf && node.wantsGrad, fixed: !node.wantsGrad, waiting: !hasData(frame, k)};
  Object.assign(classes, {node: true, active: k === frame.node, target: k === targetOf(frame)});
  return Object.keys(classes).filter(name => classes[name]).join(" ");
}
