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
        - stages/common.py
        - stages/demo.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/demo
        - seascaffold/datasets/images.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/errors.py
        - seascaffold/geometry/attitude.py
        - seascaffold/geometry/camera.py
        - seascaffold/progress.py

  inventory:
    cmd: python -m stages.inventory
    params: [data.dataset]
    outs:
      - data/inventory/frames.json
      - data/inventory/annotations.json
      - data/inventory/boxes.json
      - data/inventory/horizon.json
      - data/inventory/masks.json
      - data/inventory/training_masks.json
    deps:
      - ${data.dataset}
      - stages/common.py
      - stages/inventory.py
      - seascaffold/datasets/cells.py
      - seascaffold/datasets/coco.py
      - seascaffold/datasets/documents.py
      - seascaffold/datasets/headers.py
      - seascaffold/datasets/index.py
      - seascaffold/datasets/inventory.py
      - seascaffold/datasets/layouts
      - seascaffold/datasets/tables.py
      - seascaffold/datasets/versioned.py
      - seascaffold/errors.py
      - seascaffold/geometry/camera.py
      - seascaffold/settings/base.py
      - seascaffold/strict_yaml.py

  frames:
    cmd: python -m stages.frames
    params: [frames]
    outs: [data/frames.h5, data/frames.json]
    deps:
      - data/inventory/frames.json
      - stages/common.py
      - stages/frames.py
      - seascaffold/datasets/classes.py
      - seascaffold/datasets/frame_reader.py
      - seascaffold/datasets/frames.py
      - seascaffold/datasets/images.py
      - seascaffold/datasets/index.py
      - seascaffold/datasets/inventory.py
      - seascaffold/datasets/picture_files.py
      - seascaffold/datasets/store.py
      - seascaffold/datasets/threads.py
      - seascaffold/datasets/versioned.py
      - seascaffold/errors.py
      - seascaffold/geometry/camera.py
      - seascaffold/progress.py

  survey:
    cmd: python -m stages.survey
    params: [horizon.from_image, horizon.field_of_view, horizon.image_band]
    outs: [data/survey/horizons.json, data/survey/twins.json]
    deps:
      - data/inventory/frames.json
      - data/frames.json
      - stages/common.py
      - stages/survey.py
      - seascaffold/checking/likeness.py
      - seascaffold/checking/survey.py
      - seascaffold/datasets/classes.py
      - seascaffold/datasets/horizons.py
      - seascaffold/datasets/images.py
      - seascaffold/datasets/index.py
      - seascaffold/datasets/inventory.py
      - seascaffold/datasets/picture_files.py
      - seascaffold/datasets/threads.py
      - seascaffold/datasets/versioned.py
      - seascaffold/errors.py
      - seascaffold/geometry/camera.py
      - seascaffold/geometry/horizon.py
      - seascaffold/geometry/image_horizon.py
      - seascaffold/geometry/line_scores.py
      - seascaffold/progress.py

  annotations:
    cmd: python -m stages.annotations
    outs: [data/annotations.json]
    deps:
      - data/inventory/annotations.json
      - data/frames.json
      - stages/annotations.py
      - stages/common.py
      - seascaffold/datasets/annotation.py
      - seascaffold/datasets/annotation_reader.py
      - seascaffold/datasets/documents.py
      - seascaffold/datasets/index.py
      - seascaffold/datasets/inventory.py
      - seascaffold/datasets/layouts/pictures.py
      - seascaffold/datasets/versioned.py
      - seascaffold/errors.py
      - seascaffold/geometry/camera.py
      - seascaffold/settings/base.py
      - seascaffold/strict_yaml.py

  horizon:
    cmd: python -m stages.horizon
    params: [horizon]
    outs: [data/horizon.json]
    deps:
      - data/inventory/horizon.json
      - data/frames.json
      - data/survey/horizons.json
      - stages/common.py
      - stages/horizon.py
      - seascaffold/datasets/calibration.py
      - seascaffold/datasets/cells.py
      - seascaffold/datasets/classes.py
      - seascaffold/datasets/documents.py
      - seascaffold/datasets/headers.py
      - seascaffold/datasets/horizon_reader.py
      - seascaffold/datasets/horizons.py
      - seascaffold/datasets/images.py
      - seascaffold/datasets/imu.py
      - seascaffold/datasets/index.py
      - seascaffold/datasets/inventory.py
      - seascaffold/datasets/picture_files.py
      - seascaffold/datasets/tables.py
      - seascaffold/datasets/threads.py
      - seascaffold/datasets/versioned.py
      - seascaffold/errors.py
      - seascaffold/geometry/attitude.py
      - seascaffold/geometry/camera.py
      - seascaffold/geometry/horizon.py
      - seascaffold/progress.py
      - seascaffold/settings/base.py
      - seascaffold/strict_yaml.py

  check:
    cmd: python -m stages.check
    params: [check, data.dataset, horizon.max_gap]
    outs: [data/check/frames.json]
    deps:
      - data/inventory/horizon.json
      - data/frames.json
      - data/survey/horizons.json
      - data/survey/twins.json
      - data/annotations.json
      - data/horizon.json
      - stages/check.py
      - stages/common.py
      - seascaffold/checking/columns.py
      - seascaffold/checking/conventions.py
      - seascaffold/checking/copies.py
      - seascaffold/checking/findings.py
      - seascaffold/checking/horizons.py
      - seascaffold/checking/logs.py
      - seascaffold/checking/reviews.py
      - seascaffold/checking/rules.py
      - seascaffold/checking/scene.py
      - seascaffold/checking/sky.py
      - seascaffold/checking/text.py
      - seascaffold/datasets/annotation.py
      - seascaffold/datasets/calibration.py
      - seascaffold/datasets/cells.py
      - seascaffold/datasets/documents.py
      - seascaffold/datasets/headers.py
      - seascaffold/datasets/horizons.py
      - seascaffold/datasets/imu.py
      - seascaffold/datasets/index.py
      - seascaffold/datasets/inventory.py
      - seascaffold/datasets/tables.py
      - seascaffold/datasets/versioned.py
      - seascaffold/errors.py
      - seascaffold/geometry/attitude.py
      - seascaffold/geometry/camera.py
      - seascaffold/geometry/horizon.py
      - seascaffold/settings/base.py
      - seascaffold/strict_yaml.py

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
        - data/check/frames.json
        - data/frames.h5
        - data/frames.json
        - data/annotations.json
        - data/horizon.json
        - stages/common.py
        - stages/partial_labels.py
        - seascaffold/datasets/annotation.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/frames.py
        - seascaffold/datasets/horizons.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/store.py
        - seascaffold/datasets/threads.py
        - seascaffold/datasets/versioned.py
        - seascaffold/errors.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/progress.py
        - seascaffold/scaffolding/constraints.py
        - seascaffold/scaffolding/labels.py
        - seascaffold/scaffolding/partial_labels.py
        - seascaffold/settings/base.py
        - seascaffold/settings/segmenter.py
        - seascaffold/settings/training.py

  dense_labels:
    foreach: ${masks}
    do:
      cmd: python -m stages.dense_labels
      outs: [data/labels/dense.h5]
      deps:
        - ${data.dataset}
        - data/inventory/training_masks.json
        - data/frames.h5
        - data/labels/partial.h5
        - stages/common.py
        - stages/dense_labels.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/frames.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/inventory.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/store.py
        - seascaffold/datasets/versioned.py
        - seascaffold/errors.py
        - seascaffold/geometry/camera.py
        - seascaffold/progress.py
        - seascaffold/scaffolding/dense_labels.py
        - seascaffold/scaffolding/labels.py

  warmup:
    foreach: ${segmentation}
    do:
      cmd: ${compute.launcher} -m stages.warmup
      params: [seed, compute, frames, network, augmentation, losses, warmup, supervision.warmup]
      outs: [models/warmup]
      plots:
        - metrics/losses/warmup.csv: {cache: false, x: epoch, y: loss}
      deps:
        - data/frames.h5
        - data/annotations.json
        - data/horizon.json
        - data/labels/${supervision.warmup}.h5
        - models/pretrained/segmenter
        - stages/common.py
        - stages/segmenter_training.py
        - stages/training.py
        - stages/warmup.py
        - seascaffold/datasets/annotation.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/frames.py
        - seascaffold/datasets/horizons.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/store.py
        - seascaffold/datasets/versioned.py
        - seascaffold/errors.py
        - seascaffold/geometry/boxes.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/networks/bisenet.py
        - seascaffold/networks/blocks.py
        - seascaffold/networks/coco_weights.py
        - seascaffold/networks/convolutions.py
        - seascaffold/networks/deeplab.py
        - seascaffold/networks/encoder.py
        - seascaffold/networks/pyramid.py
        - seascaffold/networks/refinenet.py
        - seascaffold/networks/saved.py
        - seascaffold/networks/segmenter.py
        - seascaffold/networks/wasr.py
        - seascaffold/progress.py
        - seascaffold/scaffolding/augmentation.py
        - seascaffold/scaffolding/constraints.py
        - seascaffold/scaffolding/cutouts.py
        - seascaffold/scaffolding/labels.py
        - seascaffold/scaffolding/losses.py
        - seascaffold/scaffolding/objective.py
        - seascaffold/scaffolding/pasting.py
        - seascaffold/scaffolding/samples.py
        - seascaffold/settings/base.py
        - seascaffold/settings/network.py
        - seascaffold/settings/segmenter.py
        - seascaffold/settings/training.py
        - seascaffold/training

  features:
    foreach: ${rounds}
    do:
      cmd: ${compute.launcher} -m stages.features ${key} ${item}
      params: [compute, features]
      outs: ["data/features/${key}.h5"]
      deps:
        - models/${item}
        - data/frames.h5
        - data/horizon.json
        - data/labels/partial.h5
        - stages/common.py
        - stages/features.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/frames.py
        - seascaffold/datasets/horizons.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/store.py
        - seascaffold/datasets/versioned.py
        - seascaffold/errors.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/networks/bisenet.py
        - seascaffold/networks/blocks.py
        - seascaffold/networks/coco_weights.py
        - seascaffold/networks/convolutions.py
        - seascaffold/networks/decision.py
        - seascaffold/networks/deeplab.py
        - seascaffold/networks/encoder.py
        - seascaffold/networks/inference.py
        - seascaffold/networks/inputs.py
        - seascaffold/networks/pyramid.py
        - seascaffold/networks/refinenet.py
        - seascaffold/networks/saved.py
        - seascaffold/networks/segmenter.py
        - seascaffold/networks/wasr.py
        - seascaffold/progress.py
        - seascaffold/scaffolding/features.py
        - seascaffold/scaffolding/labels.py
        - seascaffold/settings/base.py
        - seascaffold/settings/network.py
        - seascaffold/settings/segmenter.py
        - seascaffold/settings/training.py
        - seascaffold/training/device.py
        - seascaffold/training/ranks.py
        - seascaffold/training/shared_norm.py

  pseudo_labels:
    foreach: ${rounds}
    do:
      cmd: python -m stages.pseudo_labels ${key}
      params: [pseudo_labels, supervision.rounds]
      outs: ["data/labels/${key}.h5"]
      deps:
        - data/features/${key}.h5
        - data/labels/${supervision.rounds}.h5
        - data/frames.h5
        - data/annotations.json
        - stages/common.py
        - stages/pseudo_labels.py
        - seascaffold/datasets/annotation.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/frames.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/store.py
        - seascaffold/datasets/threads.py
        - seascaffold/datasets/versioned.py
        - seascaffold/errors.py
        - seascaffold/geometry/boxes.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/progress.py
        - seascaffold/scaffolding/constraints.py
        - seascaffold/scaffolding/features.py
        - seascaffold/scaffolding/hulls.py
        - seascaffold/scaffolding/labels.py
        - seascaffold/scaffolding/pseudo_labels.py
        - seascaffold/scaffolding/skyline.py
        - seascaffold/settings/base.py
        - seascaffold/settings/segmenter.py
        - seascaffold/settings/training.py

  retrain:
    foreach: ${rounds}
    do:
      cmd: ${compute.launcher} -m stages.retrain ${key} ${item}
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
        - models/pretrained/segmenter
        - stages/common.py
        - stages/retrain.py
        - stages/segmenter_training.py
        - stages/training.py
        - seascaffold/datasets/annotation.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/frames.py
        - seascaffold/datasets/horizons.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/store.py
        - seascaffold/datasets/versioned.py
        - seascaffold/errors.py
        - seascaffold/geometry/boxes.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/networks/bisenet.py
        - seascaffold/networks/blocks.py
        - seascaffold/networks/coco_weights.py
        - seascaffold/networks/convolutions.py
        - seascaffold/networks/deeplab.py
        - seascaffold/networks/encoder.py
        - seascaffold/networks/pyramid.py
        - seascaffold/networks/refinenet.py
        - seascaffold/networks/saved.py
        - seascaffold/networks/segmenter.py
        - seascaffold/networks/wasr.py
        - seascaffold/progress.py
        - seascaffold/scaffolding/augmentation.py
        - seascaffold/scaffolding/constraints.py
        - seascaffold/scaffolding/cutouts.py
        - seascaffold/scaffolding/labels.py
        - seascaffold/scaffolding/losses.py
        - seascaffold/scaffolding/objective.py
        - seascaffold/scaffolding/pasting.py
        - seascaffold/scaffolding/samples.py
        - seascaffold/settings/base.py
        - seascaffold/settings/network.py
        - seascaffold/settings/segmenter.py
        - seascaffold/settings/training.py
        - seascaffold/training

  segmenter:
    foreach: ${segmentation}
    do:
      cmd: python -m stages.segmenter
      params: [segmenter, predict]
      outs: [models/segmenter]
      deps:
        - models/${segmenter}
        - stages/common.py
        - stages/segmenter.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/versioned.py
        - seascaffold/errors.py
        - seascaffold/geometry/camera.py
        - seascaffold/networks/decision.py
        - seascaffold/settings/base.py
        - seascaffold/settings/segmenter.py
        - seascaffold/settings/training.py

  predict:
    foreach: ${scored}
    do:
      cmd: ${compute.launcher} -m stages.predict ${key}
      params: [compute, data.benchmark, predict]
      outs: ["data/predictions/${key}"]
      deps:
        - models/${key}
        - ${data.benchmark}
        - data/frames.json
        - data/horizon.json
        - stages/common.py
        - stages/predict.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/documents.py
        - seascaffold/datasets/horizons.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/mods.py
        - seascaffold/datasets/mods_files.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/truth.py
        - seascaffold/datasets/versioned.py
        - seascaffold/errors.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/networks/bisenet.py
        - seascaffold/networks/blocks.py
        - seascaffold/networks/coco_weights.py
        - seascaffold/networks/convolutions.py
        - seascaffold/networks/decision.py
        - seascaffold/networks/deeplab.py
        - seascaffold/networks/encoder.py
        - seascaffold/networks/inference.py
        - seascaffold/networks/inputs.py
        - seascaffold/networks/pyramid.py
        - seascaffold/networks/refinenet.py
        - seascaffold/networks/saved.py
        - seascaffold/networks/segmenter.py
        - seascaffold/networks/wasr.py
        - seascaffold/progress.py
        - seascaffold/settings/base.py
        - seascaffold/settings/data.py
        - seascaffold/settings/network.py
        - seascaffold/settings/segmenter.py
        - seascaffold/settings/training.py
        - seascaffold/strict_yaml.py
        - seascaffold/training/device.py
        - seascaffold/training/ranks.py
        - seascaffold/training/shared_norm.py

  evaluate:
    foreach: ${scored}
    do:
      cmd: python -m stages.evaluate ${key} ${item}
      params: [data.benchmark, evaluate]
      outs: ["data/scores/${key}.json"]
      metrics:
        - metrics/${item}.json: {cache: false}
      deps:
        - data/predictions/${key}
        - ${data.benchmark}
        - data/annotations.json
        - data/frames.json
        - data/horizon.json
        - data/inventory/frames.json
        - data/inventory/horizon.json
        - data/inventory/masks.json
        - stages/common.py
        - stages/evaluate.py
        - seascaffold/datasets/annotation.py
        - seascaffold/datasets/calibration.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/documents.py
        - seascaffold/datasets/horizons.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/inventory.py
        - seascaffold/datasets/mods.py
        - seascaffold/datasets/mods_files.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/threads.py
        - seascaffold/datasets/truth.py
        - seascaffold/datasets/versioned.py
        - seascaffold/errors.py
        - seascaffold/evaluation/breakdown.py
        - seascaffold/evaluation/danger_zone.py
        - seascaffold/evaluation/details.py
        - seascaffold/evaluation/imu_offsets.py
        - seascaffold/evaluation/iou.py
        - seascaffold/evaluation/masks.py
        - seascaffold/evaluation/mods.py
        - seascaffold/evaluation/obstacles.py
        - seascaffold/evaluation/own_labels.py
        - seascaffold/evaluation/predictions.py
        - seascaffold/evaluation/printing.py
        - seascaffold/evaluation/protocol.py
        - seascaffold/evaluation/rates.py
        - seascaffold/evaluation/scenes.py
        - seascaffold/evaluation/summary.py
        - seascaffold/evaluation/water_edge.py
        - seascaffold/geometry/attitude.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/geometry/ranging.py
        - seascaffold/progress.py
        - seascaffold/settings/base.py
        - seascaffold/settings/data.py
        - seascaffold/strict_yaml.py

  score_labels:
    foreach: ${masks}
    do:
      cmd: python -m stages.score_labels
      params: [rounds]
      metrics:
        - metrics/pseudo_labels.json: {cache: false}
      deps:
        - data/labels
        - stages/common.py
        - stages/score_labels.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/store.py
        - seascaffold/datasets/threads.py
        - seascaffold/errors.py
        - seascaffold/evaluation/iou.py
        - seascaffold/evaluation/predictions.py
        - seascaffold/evaluation/rates.py
        - seascaffold/geometry/camera.py
        - seascaffold/progress.py
        - seascaffold/scaffolding/labels.py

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
        - stages/boxes.py
        - stages/common.py
        - seascaffold/datasets/annotation.py
        - seascaffold/datasets/annotation_reader.py
        - seascaffold/datasets/box_reader.py
        - seascaffold/datasets/boxes.py
        - seascaffold/datasets/checked.py
        - seascaffold/datasets/coco.py
        - seascaffold/datasets/coco_reader.py
        - seascaffold/datasets/documents.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/inventory.py
        - seascaffold/datasets/labels.py
        - seascaffold/datasets/layouts/names.py
        - seascaffold/datasets/layouts/pictures.py
        - seascaffold/datasets/versioned.py
        - seascaffold/errors.py
        - seascaffold/geometry/camera.py
        - seascaffold/settings/base.py
        - seascaffold/strict_yaml.py

  check_boxes:
    foreach: ${detection}
    do:
      cmd: python -m stages.check_boxes
      params: [check, data.dataset]
      outs: [data/check/boxes.json]
      deps:
        - data/check/frames.json
        - data/frames.json
        - data/horizon.json
        - data/boxes.json
        - stages/check_boxes.py
        - stages/common.py
        - seascaffold/checking/boxes.py
        - seascaffold/checking/columns.py
        - seascaffold/checking/findings.py
        - seascaffold/checking/reviews.py
        - seascaffold/checking/sky.py
        - seascaffold/checking/text.py
        - seascaffold/datasets/annotation.py
        - seascaffold/datasets/boxes.py
        - seascaffold/datasets/horizons.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/versioned.py
        - seascaffold/errors.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py

  stand_in:
    foreach: ${stand_ins}
    do:
      cmd: python -m stages.stand_in
      params: [compute, stand_in, crops, retinanet, detector]
      outs: [data/stand_in.json]
      deps:
        - data/check/boxes.json
        - data/boxes.json
        - data/frames.json
        - data/horizon.json
        - models/pretrained/detector
        - stages/common.py
        - stages/detector_training.py
        - stages/stand_in.py
        - stages/training.py
        - seascaffold/datasets/boxes.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/horizons.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/versioned.py
        - seascaffold/detection/crops.py
        - seascaffold/detection/detector.py
        - seascaffold/detection/evidence.py
        - seascaffold/detection/losses.py
        - seascaffold/detection/objectives.py
        - seascaffold/detection/reweighting.py
        - seascaffold/detection/samples.py
        - seascaffold/detection/slots.py
        - seascaffold/detection/targets.py
        - seascaffold/detection/tiled.py
        - seascaffold/detection/trust.py
        - seascaffold/detection/variants.py
        - seascaffold/detection/windows.py
        - seascaffold/errors.py
        - seascaffold/geometry/boxes.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/networks/coco_weights.py
        - seascaffold/networks/encoder.py
        - seascaffold/networks/retinanet.py
        - seascaffold/networks/saved.py
        - seascaffold/progress.py
        - seascaffold/settings/base.py
        - seascaffold/settings/detector.py
        - seascaffold/settings/training.py
        - seascaffold/training

  blend:
    foreach: ${detection}
    do:
      cmd: python -m stages.blend ${item}
      params: [blend]
      outs: [data/blend.json, data/blend_frames.json]
      deps:
        - data/check/boxes.json
        - data/${item}.json
        - data/frames.json
        - stages/blend.py
        - stages/common.py
        - seascaffold/datasets/boxes.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/versioned.py
        - seascaffold/detection/blends.py
        - seascaffold/errors.py
        - seascaffold/geometry/camera.py
        - seascaffold/settings/base.py
        - seascaffold/settings/detector.py
        - seascaffold/settings/training.py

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
        - stages/common.py
        - stages/crops.py
        - seascaffold/datasets/boxes.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/horizons.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/versioned.py
        - seascaffold/detection/crops.py
        - seascaffold/detection/windows.py
        - seascaffold/errors.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/settings/base.py
        - seascaffold/settings/detector.py
        - seascaffold/settings/training.py

  detector:
    foreach: ${detectors}
    do:
      cmd: ${compute.launcher} -m stages.detector ${item}
      params: [seed, compute, retinanet, detector, "weighting.${item}"]
      outs: ["models/detectors/${item}", "data/evidence/${item}.json"]
      plots:
        - metrics/losses/detector_${item}.csv: {cache: false, x: epoch, y: loss}
      deps:
        - data/crops.json
        - data/blend.json
        - data/blend_frames.json
        - models/pretrained/detector
        - stages/common.py
        - stages/detector.py
        - stages/detector_training.py
        - stages/training.py
        - seascaffold/datasets/boxes.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/versioned.py
        - seascaffold/detection/crops.py
        - seascaffold/detection/detector.py
        - seascaffold/detection/evidence.py
        - seascaffold/detection/losses.py
        - seascaffold/detection/objectives.py
        - seascaffold/detection/reweighting.py
        - seascaffold/detection/samples.py
        - seascaffold/detection/slots.py
        - seascaffold/detection/targets.py
        - seascaffold/detection/tiled.py
        - seascaffold/detection/trust.py
        - seascaffold/detection/variants.py
        - seascaffold/detection/windows.py
        - seascaffold/errors.py
        - seascaffold/geometry/boxes.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/networks/coco_weights.py
        - seascaffold/networks/encoder.py
        - seascaffold/networks/retinanet.py
        - seascaffold/networks/saved.py
        - seascaffold/progress.py
        - seascaffold/settings/base.py
        - seascaffold/settings/detector.py
        - seascaffold/settings/training.py
        - seascaffold/training

  evaluate_detector:
    foreach: ${detection}
    do:
      cmd: python -m stages.evaluate_detector
      params: [compute, detectors]
      metrics:
        - metrics/detector.json: {cache: false}
      plots:
        - metrics/precision_recall.csv:
            {cache: false, x: recall, y: precision, template: stages/precision_recall.json}
      deps:
        - models/detectors
        - data/boxes.json
        - data/frames.json
        - stages/common.py
        - stages/evaluate_detector.py
        - seascaffold/datasets/boxes.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/versioned.py
        - seascaffold/detection/detector.py
        - seascaffold/detection/tiled.py
        - seascaffold/detection/windows.py
        - seascaffold/errors.py
        - seascaffold/evaluation/average_precision.py
        - seascaffold/geometry/boxes.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/networks/coco_weights.py
        - seascaffold/networks/encoder.py
        - seascaffold/networks/retinanet.py
        - seascaffold/networks/saved.py
        - seascaffold/progress.py
        - seascaffold/settings/base.py
        - seascaffold/settings/detector.py
        - seascaffold/settings/training.py
        - seascaffold/training/device.py
        - seascaffold/training/ranks.py
        - seascaffold/training/shared_norm.py

  suspects:
    foreach: ${detection}
    do:
      cmd: python -m stages.suspects
      params: [compute, detectors]
      outs: [data/suspects]
      metrics:
        - metrics/suspects.json: {cache: false}
      deps:
        - models/detectors
        - data/evidence
        - data/blend.json
        - data/boxes.json
        - data/frames.json
        - stages/common.py
        - stages/suspects.py
        - seascaffold/datasets/boxes.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/versioned.py
        - seascaffold/detection/detector.py
        - seascaffold/detection/evidence.py
        - seascaffold/detection/slots.py
        - seascaffold/detection/suspects.py
        - seascaffold/detection/tiled.py
        - seascaffold/detection/trust.py
        - seascaffold/detection/windows.py
        - seascaffold/errors.py
        - seascaffold/evaluation/ranking.py
        - seascaffold/geometry/boxes.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/networks/coco_weights.py
        - seascaffold/networks/encoder.py
        - seascaffold/networks/retinanet.py
        - seascaffold/networks/saved.py
        - seascaffold/progress.py
        - seascaffold/settings/base.py
        - seascaffold/settings/detector.py
        - seascaffold/settings/training.py
        - seascaffold/training/batches.py
        - seascaffold/training/device.py
        - seascaffold/training/ranks.py
        - seascaffold/training/shared_norm.py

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
        - stages/common.py
        - stages/propose.py
        - seascaffold/datasets/boxes.py
        - seascaffold/datasets/classes.py
        - seascaffold/datasets/coco.py
        - seascaffold/datasets/coco_writer.py
        - seascaffold/datasets/cvat_writer.py
        - seascaffold/datasets/documents.py
        - seascaffold/datasets/exports.py
        - seascaffold/datasets/images.py
        - seascaffold/datasets/index.py
        - seascaffold/datasets/layouts/pictures.py
        - seascaffold/datasets/picture_files.py
        - seascaffold/datasets/versioned.py
        - seascaffold/detection/detector.py
        - seascaffold/detection/tiled.py
        - seascaffold/detection/windows.py
        - seascaffold/errors.py
        - seascaffold/geometry/boxes.py
        - seascaffold/geometry/camera.py
        - seascaffold/geometry/horizon.py
        - seascaffold/networks/coco_weights.py
        - seascaffold/networks/encoder.py
        - seascaffold/networks/retinanet.py
        - seascaffold/networks/saved.py
        - seascaffold/progress.py
        - seascaffold/settings/base.py
        - seascaffold/settings/detector.py
        - seascaffold/settings/training.py
        - seascaffold/strict_yaml.py
        - seascaffold/training/device.py
        - seascaffold/training/ranks.py
        - seascaffold/training/shared_norm.py
