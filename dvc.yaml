# Under deps come a stage's data, then all the code that it imports, since DVC does not follow imports.
# A foreach over an empty list in params.yaml turns a stage off.
stages:
  render:
    foreach: ${render}
    do:
      cmd: python -m stages.demo
      params: [demo]
      outs: [data/demo]
      deps:

  inventory:
    cmd: python -m stages.inventory
    params: [data.dataset]
    outs:
      - data/inventory/frames.json
      - data/inventory/annotations.json
      - data/inventory/boxes.json
      - data/inventory/horizon.json
      - data/inventory/masks.json
    deps:
      - ${data.dataset}

  frames:
    cmd: python -m stages.frames
    params: [frames]
    outs: [data/frames.h5, data/frames.json]
    deps:
      - data/inventory/frames.json

  annotations:
    cmd: python -m stages.annotations
    outs: [data/annotations.json]
    deps:
      - data/inventory/annotations.json
      - data/frames.json

  horizon:
    cmd: python -m stages.horizon
    params: [horizon]
    outs: [data/horizon.json]
    deps:
      - data/inventory/horizon.json
      - data/inventory/frames.json
      - data/frames.json

  # The segmenter

  partial_labels:
    foreach: ${segmentation}
    do:
      cmd: python -m stages.partial_labels
      params: [partial_labels]
      outs: [data/labels/partial.h5]
      metrics:
        - metrics/partial_labels.json: {cache: false}
      deps:
        - data/frames.h5
        - data/frames.json
        - data/annotations.json
        - data/horizon.json

  warmup:
    foreach: ${segmentation}
    do:
      cmd: python -m stages.warmup
      params: [seed, compute, frames, network, augmentation, losses, warmup]
      outs: [models/warmup]
      plots:
        - metrics/losses/warmup.csv: {cache: false, x: epoch, y: loss}
      deps:
        - data/frames.h5
        - data/annotations.json
        - data/horizon.json
        - data/labels/partial.h5
        - models/pretrained

  features:
    foreach: ${rounds}
    do:
      cmd: python -m stages.features ${key} ${item}
      params: [compute, features]
      outs: ["data/features/${key}.h5"]
      deps:
        - models/${item}
        - data/frames.h5
        - data/horizon.json
        - data/labels/partial.h5

  pseudo_labels:
    foreach: ${rounds}
    do:
      cmd: python -m stages.pseudo_labels ${key}
      params: [pseudo_labels]
      outs: ["data/labels/${key}.h5"]
      deps:
        - data/features/${key}.h5
        - data/labels/partial.h5
        - data/annotations.json

  retrain:
    foreach: ${rounds}
    do:
      cmd: python -m stages.retrain ${key} ${item}
      params: [seed, compute, frames, network, augmentation, losses, retrain]
      outs: ["models/${key}"]
      plots:
        - metrics/losses/${key}.csv: {cache: false, x: epoch, y: loss}
      deps:
        - data/labels/${key}.h5
        - data/frames.h5
        - data/annotations.json
        - data/horizon.json
        - models/${item}
        - models/pretrained

  segmenter:
    foreach: ${segmentation}
    do:
      cmd: python -m stages.segmenter
      params: [segmenter]
      outs: [models/segmenter]
      deps:
        - models/${segmenter}

  predict:
    foreach: ${scored}
    do:
      cmd: python -m stages.predict ${key}
      params: [compute, data]
      outs: ["data/predictions/${key}"]
      deps:
        - models/${key}
        - ${data.benchmark}
        - data/frames.json
        - data/horizon.json

  evaluate:
    foreach: ${scored}
    do:
      cmd: python -m stages.evaluate ${key} ${item}
      params: [data, evaluate]
      metrics:
        - metrics/${item}.json: {cache: false}
      deps:
        - data/predictions/${key}
        - ${data.benchmark}
        - data/inventory/masks.json

  # The detector

  boxes:
    foreach: ${detection}
    do:
      cmd: python -m stages.boxes
      params: [boxes]
      outs: [data/boxes.json]
      deps:
        - data/inventory/boxes.json
        - data/frames.json

  stand_in:
    foreach: ${stand_ins}
    do:
      cmd: python -m stages.stand_in
      params: [compute, stand_in, crops, retinanet, detector]
      outs: [data/stand_in.json]
      deps:
        - data/boxes.json
        - data/frames.json
        - data/horizon.json
        - models/pretrained

  blend:
    foreach: ${detection}
    do:
      cmd: python -m stages.blend ${item}
      params: [blend]
      outs: [data/blend.json]
      deps:
        - data/${item}.json
        - data/frames.json

  crops:
    foreach: ${detection}
    do:
      cmd: python -m stages.crops
      params: [crops]
      outs: [data/crops.json]
      deps:
        - data/blend.json
        - data/frames.json
        - data/horizon.json

  detector:
    foreach: ${detectors}
    do:
      cmd: python -m stages.detector ${item}
      params: [seed, compute, retinanet, detector, reweighting]
      outs: ["models/detectors/${item}", "data/evidence/${item}.json"]
      plots:
        - metrics/losses/detector_${item}.csv: {cache: false, x: epoch, y: loss}
      deps:
        - data/crops.json
        - data/blend.json
        - data/frames.json
        - models/pretrained

  evaluate_detector:
    foreach: ${detection}
    do:
      cmd: python -m stages.evaluate_detector
      params: [compute, detectors]
      metrics:
        - metrics/detector.json: {cache: false}
      plots:
        - metrics/precision_recall.csv: {cache: false, x: recall, y: precision}
      deps:
        - models/detectors
        - data/boxes.json
        - data/frames.json

  suspects:
    foreach: ${detection}
    do:
      cmd: python -m stages.suspects ${item}
      params: [compute, detectors]
      outs: [data/suspects]
      metrics:
        - metrics/suspects.json: {cache: false}
      deps:
        - models/detectors
        - data/evidence
        - data/blend.json
        - data/${item}.json
        - data/frames.json

  propose:
    foreach: ${detection}
    do:
      cmd: python -m stages.propose
      params: [compute, detectors, propose]
      outs: [data/proposals]
      deps:
        - models/detectors
        - data/boxes.json
        - data/frames.json
