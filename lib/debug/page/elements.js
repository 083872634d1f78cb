/* Creates DOM elements. Text is added as text nodes, so a label is never read as HTML. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(child => child));
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = id => document.getElementById(id);

const isNumber = quantity => quantity.shape.length === 0;
const shapeOf = quantity => quantity.text.slice(0, quantity.text.indexOf(")") + 1);

function rounded(text, digits) {
  const x = Number(text), size = Math.abs(x);
  if (!Number.isFinite(x)) return text;
  const plain = x === 0 || (size >= 1e-3 && size < 1e6);
  const short = plain ? String(Number(x.toPrecision(digits))) : x.toExponential(Math.max(digits - 2, 0));
  return short.replace(/^-/, "\u2212");
}

/* A number, or the shape of an array. */
const brief = quantity => isNumber(quantity) ? rounded(quantity.text, 4) : shapeOf(quantity);

function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? letters.slice(0, most - 1).join("") + "\u2026" : text;
}

/* Positive is red and negative is blue, darker for larger sizes. NaN and infinities are black. */
function heatColour(x, largest) {
  if (!Number.isFinite(x)) return "#111";
  return `hsl(${x > 0 ? 14 : 208} 80% ${100 - 42 * Math.abs(x) / (largest || 1)}%)`;
}

/* The last axis is horizontal. If `labelled` is true, a small array also shows its numbers. */
function heatMap(quantity, attributes, labelled) {
  if (isNumber(quantity) || !quantity.cells) return null;
  const texts = quantity.cells.split(" "), cells = texts.map(Number);
  const columns = quantity.shape.at(-1), rows = cells.length / columns;
  const largest = Math.max(...cells.filter(Number.isFinite).map(Math.abs), 0);
  const numbers = labelled && columns <= 6 && rows <= 5;
  const width = numbers ? 46 : 20 * Math.min(Math.max(rows / columns / 3, 1), 8);
  const height = numbers ? 20 : 20 * Math.min(Math.max(columns / rows / 6, 1), 8);
  const tall = Math.max(rows * height, numbers ? 70 : 0), top = (tall - rows * height) / 2;
  const map = svg("svg", {class: "heat", viewBox: `-1 -1 ${columns * width + 2} ${tall + 2}`, ...attributes});
  cells.forEach((cell, i) => {
    const x = i % columns * width, y = top + Math.floor(i / columns) * height;
    map.append(svg("rect", {x, y, width, height, fill: heatColour(cell, largest), stroke: "#aab2c0"},
                   svg("title", {}, texts[i])));
    if (numbers)
      map.append(svg("text", {x: x + width / 2, y: y + 14.5, "text-anchor": "middle", "font-size": 12,
                              fill: Number.isFinite(cell) ? "#111" : "#fff"}, rounded(texts[i], 2)));
  });
  return map;
}
