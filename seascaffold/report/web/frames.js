// Loading a frame's file when it is needed, and keeping the last few.
"use strict";

const KEPT_FRAMES = 12;
const loaded = new Map();

// Each file under frames/ calls this.
function frameArrived(contents) {
  document.currentScript.contents = contents;
}

function loadFrame(frame) {
  const sides = loaded.get(frame) ?? readFrame(frame);
  loaded.delete(frame);
  loaded.set(frame, sides);
  if (loaded.size > KEPT_FRAMES) loaded.delete(loaded.keys().next().value);
  return sides;
}

// No sides, if the file is gone or the folder has been rewritten since the page opened.
async function readFrame(frame) {
  const script = document.head.appendChild(element("script", { src: `frames/${frame.number}.js` }));
  await settled(script);
  script.remove();
  if (script.contents?.name !== frame.name) return [];

  const { sides } = script.contents;
  for (const side of sides) {
    const layers = layersOf(side, "picture");
    await Promise.all(layers.map(async (layer) => (layer.image = await loadImage(layer.picture))));
    // The data set's own file is sharper, but a copy of the page may be without it.
    const own = (side.source && (await loadImage(side.source))) || (side.image && (await loadImage(side.image)));
    side.image = own || sides[0].image;
  }
  return sides;
}

async function loadImage(src) {
  const image = element("img", { src });
  await settled(image);
  return image.naturalWidth ? image : null;
}

const settled = (resource) => new Promise((done) => (resource.onload = resource.onerror = done));
