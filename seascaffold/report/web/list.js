// The list of frames. Only the rows in view exist, so that its length costs nothing.
"use strict";

const ROW_HEIGHT = 42;
const list = { all: [], shown: [], flags: new Set() };

function buildList() {
  const { frames, orders, signals } = state.index;
  list.all = frames.map(([name, split, values], number) => ({ number, name, split, values }));
  for (const split of new Set(list.all.map((frame) => frame.split))) $("split").append(new Option(split));
  $("order").append(
    ...Object.keys(orders).map((name) => new Option(name)),
    ...Object.entries(signals).map(([key, signal]) => new Option(signal.title, key)),
    new Option("Name", ""),
  );
  for (const [key, { title, meaning }] of Object.entries(signals)) {
    const chip = element("button", { value: key, title: meaning, ariaPressed: false }, title, element("b"));
    chip.onclick = () => {
      chip.ariaPressed = !list.flags.delete(key) && !!list.flags.add(key);
      refreshList();
    };
    if (countFlagged(list.all, key)) $("flags").append(chip);
  }
  for (const id of ["search", "order", "split"]) $(id).oninput = () => refreshList();
  $("list").onscroll = drawRows;
  new ResizeObserver(drawRows).observe($("list"));
}

const countFlagged = (frames, key) => frames.filter((frame) => isFlagged(key, frame.values[key])).length;

// Each entry is a frame, and the signal that gave it its place.
function inOrder(order) {
  const { orders, signals } = state.index;
  if (order in signals) {
    const having = list.all.filter((frame) => order in frame.values);
    having.sort((a, b) => signals[order].sign * (b.values[order] - a.values[order]));
    return having.map((frame) => ({ frame, reason: order }));
  }
  const reasons = new Map(orders[order]);
  const numbers = new Set([...reasons.keys(), ...list.all.keys()]);
  return [...numbers].map((number) => ({ frame: list.all[number], reason: reasons.get(number) }));
}

function refreshList(wanted) {
  const [text, split, flags] = [$("search").value.trim().toLowerCase(), $("split").value, [...list.flags]];
  list.shown = inOrder($("order").value).filter(
    ({ frame }) =>
      frame.name.toLowerCase().includes(text) &&
      (!split || frame.split === split) &&
      flags.every((key) => isFlagged(key, frame.values[key])),
  );
  const frames = list.shown.map((entry) => entry.frame);
  for (const chip of $("flags").children) {
    chip.lastChild.textContent = countFlagged(frames, chip.value);
    chip.classList.toggle("none", chip.lastChild.textContent === "0");
  }
  $("rows").style.height = `${ROW_HEIGHT * list.shown.length}px`;
  select(wanted ?? list.shown[0]?.frame);
}

const placeOf = (frame) => list.shown.findIndex((entry) => entry.frame === frame);
const neighbour = (by) => list.shown[clamp(placeOf(state.frame) + by, 0, list.shown.length - 1)]?.frame;

function revealRow() {
  const [box, top] = [$("list"), ROW_HEIGHT * placeOf(state.frame)];
  box.scrollTop = clamp(box.scrollTop, top + 2 * ROW_HEIGHT - box.clientHeight, top - ROW_HEIGHT);
  drawRows();
}

function drawRows() {
  const first = Math.floor($("list").scrollTop / ROW_HEIGHT);
  const inView = list.shown.slice(first, first + Math.ceil($("list").clientHeight / ROW_HEIGHT) + 1);
  $("rows").replaceChildren(...inView.map(row));
  $("rows").style.paddingTop = `${ROW_HEIGHT * first}px`;
  const marks = state.marked.size ? `, ${state.marked.size} marked` : "";
  $("count").textContent = `${placeOf(state.frame) + 1} of ${list.shown.length.toLocaleString("en")}${marks}`;
}

function row({ frame, reason }) {
  const why = reason ? [state.index.signals[reason].title, formatted(reason, frame.values[reason])] : ["", ""];
  const made = element(
    "div",
    { title: frame.name, ariaCurrent: frame === state.frame, onclick: () => select(frame) },
    element("span", { className: "name" }, element("bdi", {}, frame.name)),
    element("small", {}, frame.split),
    ...why.map((text) => element("small", {}, text)),
  );
  made.classList.toggle("marked", state.marked.has(frame));
  return made;
}
