/* Zooming and panning. If the whole graph would be too small to read, the view follows the active
 * node. */
function makeCamera(canvas, whole) {
  const READABLE = 0.55, LARGEST = 1.7;
  const fitting = () => Math.min(canvas.clientWidth / whole.width, canvas.clientHeight / whole.height, LARGEST);
  const middle = {x: whole.x + whole.width / 2, y: whole.y + whole.height / 2};
  const view = {...middle, scale: 1, chosen: false};

  function apply() {
    const width = canvas.clientWidth / view.scale, height = canvas.clientHeight / view.scale;
    canvas.setAttribute("viewBox", `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`);
  }

  /* The point at (left, top), in pixels from the centre, does not move. */
  function zoom(factor, left = 0, top = 0) {
    const scale = Math.min(Math.max(view.scale * factor, fitting() / 2), 6);
    view.x += left / view.scale - left / scale;
    view.y += top / view.scale - top / scale;
    Object.assign(view, {scale, chosen: true});
    apply();
  }

  function fit() {
    Object.assign(view, middle, {scale: fitting(), chosen: true});
    apply();
  }

  /* Moves the view as little as possible to show each area. If they do not all fit, the last one is
   * shown. */
  function follow(areas) {
    if (!view.chosen) view.scale = fitting() >= READABLE ? fitting() : 0.85;
    for (const [axis, size, pixels] of [["x", "width", canvas.clientWidth], ["y", "height", canvas.clientHeight]]) {
      const half = pixels / view.scale / 2;
      for (const area of areas) {
        const margin = Math.min(half / 5, half - area[size] / 2);
        view[axis] = Math.min(Math.max(view[axis], area[axis] + area[size] + margin - half), area[axis] - margin + half);
      }
      if (whole[size] <= 2 * half + 1) view[axis] = middle[axis];
    }
    apply();
  }

  canvas.addEventListener("wheel", event => {
    const box = canvas.getBoundingClientRect();
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 500), event.clientX - box.left - box.width / 2, event.clientY - box.top - box.height / 2);
  }, {passive: false});
  canvas.addEventListener("pointermove", event => {
    if (!event.buttons) return;
    view.x -= event.movementX / view.scale;
    view.y -= event.movementY / view.scale;
    apply();
  });
  return {zoom, fit, follow};
}
