// Starting the page, choosing a frame, and the keyboard.
"use strict";

const USUAL_WORST = 50;

// index.js calls this.
function start(index) {
  state.index = index;
  document.title = $("title").textContent = index.against ? `${index.title} against ${index.against}` : index.title;
  $("notes").textContent = index.notes.join(" ");
  buildList();
  buildStage();
  buildLegend();
  const buttons = { mark: "x", grid: "g", fit: "f", keys: "?" };
  for (const [id, key] of Object.entries(buttons)) $(id).onclick = KEYS[key];
  $("export").onclick = offerExport;
  $("copy").onclick = () => navigator.clipboard.writeText($("command").value);
  onhashchange = () => select(linkedFrame() ?? state.frame);
  refreshList(linkedFrame());
}

function linkedFrame() {
  const name = new URLSearchParams(location.hash.slice(1)).get("frame");
  return list.all.find((frame) => frame.name === name);
}

async function select(frame) {
  state.frame = frame;
  revealRow();
  const sides = frame ? await loadFrame(frame) : [];
  if (state.frame !== frame) return;

  state.sides = sides;
  const problem = frame ? "This frame's file has changed or gone. Reload the page." : "No frame matches.";
  $("name").textContent = sides.length ? frame.name : problem;
  $("mark").ariaPressed = state.marked.has(frame);
  $("pixel").replaceChildren();
  drawControls();
  drawValues();
  drawCards();
  showView();
  if (!frame) return;
  history.replaceState(null, "", `#${new URLSearchParams({ frame: frame.name })}`);
  if (neighbour(1)) loadFrame(neighbour(1));
}

function showAlone(name) {
  state.pictures = new Set(name ? [name] : []);
  $("grid").ariaPressed = state.grid = false;
  drawControls();
  drawStage();
}

function changeOpacity(by) {
  for (const layer of layersOf(state.sides[0], "picture")) {
    state.opacities.set(layer.name, clamp(opacityOf(layer) + by, 0, 1));
  }
  drawControls();
  drawStage();
}

function showBare(bare) {
  state.bare = bare;
  drawStage();
}

const isOwn = (frame) => frame.split !== "benchmark";

function offerExport() {
  const listed = list.shown.map((entry) => entry.frame).filter(isOwn).slice(0, USUAL_WORST);
  const frames = state.marked.size ? [...state.marked] : listed;
  const quoted = frames.map(({ name }) => (/^[\w./-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`));
  const which = state.marked.size ? "that you marked" : "from the top of the list";
  $("export-about").textContent = frames.length
    ? `Run this in the workspace, for the ${frames.length} ${frames.length > 1 ? "frames" : "frame"} ${which}.`
    : "The list has no frame of your data set, and the benchmark is not for correcting.";
  $("command").value = `seascaffold inspect --cvat corrections -- ${quoted.join(" ")}`;
  $("command").hidden = $("copy").hidden = !frames.length;
  $("exporting").showModal();
}

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, PageUp: -20, PageDown: 20 };
const KEYS = {
  ...Object.fromEntries(Object.entries(STEPS).map(([key, by]) => [key, () => select(neighbour(by))])),
  ...Object.fromEntries(LAYER_KEYS.map((name, key) => [key, () => showAlone(name)])),
  Home: () => select(neighbour(-Infinity)),
  End: () => select(neighbour(Infinity)),
  "[": () => changeOpacity(-0.1),
  "]": () => changeOpacity(0.1),
  "+": () => zoomBy(1.5),
  "=": () => zoomBy(1.5),
  "-": () => zoomBy(1 / 1.5),
  " ": () => showBare(true),
  "/": () => $("search").focus(),
  "?": () => $("help").showModal(),
  f: () => showView(),
  z: () => ($("cards").querySelector("[aria-current=true] + *") ?? $("cards").firstChild)?.click(),
  g() {
    $("grid").ariaPressed = state.grid = !state.grid;
    drawStage();
  },
  x() {
    if (!state.frame || !isOwn(state.frame)) return;
    $("mark").ariaPressed = !state.marked.delete(state.frame) && !!state.marked.add(state.frame);
    drawRows();
  },
};

onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target === $("search") && ["Enter", "Escape"].includes(event.key)) return $("search").blur();
  if (event.target === $("search") && !["ArrowUp", "ArrowDown"].includes(event.key)) return;
  // A control that was reached with the Tab key keeps its own keys.
  if (event.target !== $("search") && event.target === tabbedTo) return;
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
};

let tabbedTo = null;
onpointerdown = () => (tabbedTo = null);
onblur = () => showBare(false);
onkeyup = (event) => {
  if (event.key === "Tab") tabbedTo = document.activeElement;
  if (event.key === " " && state.bare) showBare(false);
};
