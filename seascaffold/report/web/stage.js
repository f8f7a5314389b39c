// The frame under its layers, in one panel or several that zoom and move together.
"use strict";

const GAP = 6;
const HEADING = 22;
const MAX_ZOOM = 64;
const view = { zoom: 1, x: 0.5, y: 0.5 }; // the centre, in shares of the frame
let panels = [];

// The annotated image, then each layer. Beside another revision, only the layers that differ.
function gridStacks() {
  const layers = layersOf(state.sides[0], "picture").filter((layer) => layer.kind !== "change" && !isSame(layer));
  return [state.index.against ? ["Change"] : [], ...layers.map((layer) => [layer.name])];
}

function layOut(width, height) {
  const stacks = state.grid ? gridStacks() : [shownPictures()];
  const sides = state.index.against ? [1, 0] : [0];
  const cells = stacks.flatMap((stack) => sides.map((side) => ({ side, stack })));
  const [frameWidth, frameHeight] = state.sides[0].size;
  const layouts = cells.map((_, number) => {
    const [columns, rows] = [number + 1, Math.ceil(cells.length / (number + 1))];
    const [across, down] = [width / columns - GAP, height / rows - GAP - HEADING];
    return { columns, across, down, scale: Math.min(across / frameWidth, down / frameHeight) };
  });
  const paired = layouts.filter(({ columns }) => !state.grid || columns % sides.length === 0);
  const { columns, across, down, scale } = paired.reduce((best, next) => (next.scale > best.scale ? next : best));
  return cells.map((cell, number) => ({
    ...cell,
    left: GAP / 2 + (number % columns) * (across + GAP),
    top: HEADING + Math.floor(number / columns) * (down + GAP + HEADING),
    size: [across, down],
    extent: [frameWidth, frameHeight].map((side) => side * scale * view.zoom),
  }));
}

const toScreen = ({ left, top, size, extent }, x, y) => [
  left + size[0] / 2 + (x - view.x) * extent[0],
  top + size[1] / 2 + (y - view.y) * extent[1],
];

// The panel under the pointer, and the place in the frame.
function pointedAt({ offsetX, offsetY }) {
  const panel = panels.findLast(({ left, top }) => left <= offsetX && top - HEADING <= offsetY) ?? panels[0];
  const [left, top] = toScreen(panel, 0, 0);
  return { panel, x: (offsetX - left) / panel.extent[0], y: (offsetY - top) / panel.extent[1] };
}

function drawStage() {
  const [canvas, context] = [$("stage"), $("stage").getContext("2d")];
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  panels = state.sides.length ? layOut(canvas.clientWidth, canvas.clientHeight) : [];
  if (!panels.length) return;
  for (const [axis, number] of [["x", 0], ["y", 1]]) {
    const half = Math.min(panels[0].size[number] / panels[0].extent[number], 1) / 2;
    view[axis] = clamp(view[axis], half, 1 - half);
  }
  panels.forEach((panel) => drawPanel(context, panel));
}

function drawPanel(context, panel) {
  const side = state.sides[panel.side];
  const pictures = layersOf(side, "picture").filter((layer) => panel.stack.includes(layer.name));
  const [left, top] = toScreen(panel, 0, 0);
  const revision = state.index.against && (panel.side ? state.index.against : "Workspace");
  const titles = pictures.map(({ name, note }) => (note ? `${name}, ${note}` : name)).join(" + ") || "Image";
  const heading = [revision, side ? titles : "no such frame"].filter(Boolean).join(" · ");
  Object.assign(context, { font: "13px system-ui, sans-serif", fillStyle: "#9aa7b5" });
  context.fillText(heading, Math.max(left, panel.left), Math.max(top, panel.top) - 7, panel.size[0]);
  if (!side) return;

  context.save();
  for (const box of [[panel.left, panel.top, ...panel.size], [left, top, ...panel.extent]]) {
    context.beginPath();
    context.rect(...box);
    context.clip();
  }
  // Far in, single pixels tell more than a blur does.
  const isFarIn = view.zoom > 1 && panel.extent[0] > 4 * side.image.width;
  context.imageSmoothingEnabled = !isFarIn;
  context.drawImage(side.image, left, top, ...panel.extent);
  for (const layer of state.bare ? [] : pictures) {
    context.globalAlpha = opacityOf(layer);
    context.imageSmoothingEnabled = !isFarIn || layer.image.width < side.image.width / 2;
    context.drawImage(painted(layer), left, top, ...panel.extent);
  }
  const place = ([x, y]) => toScreen(panel, x / side.size[0], y / side.size[1]);
  const hasShapes = !state.bare && !(state.grid && pictures.length);
  for (const layer of hasShapes ? layersOf(side, "shapes").filter(isVisible) : []) {
    context.globalAlpha = opacityOf(layer);
    for (const shape of layer.shapes) drawShape(context, shape, place, panel.extent[0] > 450);
  }
  context.restore();
}

function zoomBy(factor, { x, y } = view) {
  const zoom = clamp(view.zoom * factor, 1, MAX_ZOOM);
  const kept = view.zoom / zoom;
  showView(zoom, x + (view.x - x) * kept, y + (view.y - y) * kept);
}

function zoomTo([x0, y0, x1, y1], [width, height]) {
  const zoom = clamp(0.7 / Math.max((x1 - x0) / width, (y1 - y0) / height), 1, 8);
  showView(zoom, (x0 + x1) / 2 / width, (y0 + y1) / 2 / height);
}

function showView(zoom = 1, x = 0.5, y = 0.5) {
  Object.assign(view, { zoom, x, y });
  drawStage();
}

function buildStage() {
  const canvas = $("stage");
  canvas.onwheel = (event) => {
    event.preventDefault();
    if (panels.length) zoomBy(2 ** (-event.deltaY / 300), pointedAt(event));
  };
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => {
    if (!panels.length) return;
    const [width, height] = panels[0].extent;
    if (event.buttons) showView(view.zoom, view.x - event.movementX / width, view.y - event.movementY / height);
    else drawPixel(pointedAt(event));
  };
  canvas.onpointerleave = () => $("pixel").replaceChildren();
  canvas.ondblclick = () => showView();
  new ResizeObserver(drawStage).observe(canvas);
}
