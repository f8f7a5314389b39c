# The settings of both papers, for a GPU. docs/networks.md says what was chosen where they are silent.
frames: {width: 512, height: 384}
partial_labels: {beta_w: 0.5, theta_w: 12}
network:
  encoder: {name: resnet101, pretrained: coco}
  output_stride: 8
  decoder: wasr
  channels: 1024
  use_horizon: true
augmentation:
  crop_width: 512
  crop_height: 384
  box_focus: 0
  rotation: 15
  haze: 0
  paste: 0
  horizon_dropout: 0
losses:
  focal_gamma: 2
  pairwise_dilation: 2
  pairwise_stride: 4
  pairwise_theta: 2
  pairwise_threshold: 0.1
  separation_level: 3
warmup:
  epochs: 25
  batch_size: 12
  optimizer: &rmsprop
    name: rmsprop
    learning_rate: 1.0e-6
    encoder_pace: 1
    momentum: 0.9
    weight_decay: 1.0e-6
    schedule: polynomial
    decay_power: 0.9
  small_box_weight: 1
  edge_weight: 1
  lambda_pairwise: 1
  lambda_projection: 1
  lambda_separation: 0
  lambda_false_alarm: 0
features: {levels: [3]}
pseudo_labels:
  beta_s: 20
  w: 0.5
  constrain_before_softmax: false
  prediction_power: 1
  fill_side: 0
  hull_bias: 0
  skyline: false
retrain:
  start: scratch
  epochs: 50
  batch_size: 12
  optimizer: *rmsprop
  small_box_weight: 1
  edge_weight: 1
  lambda_pairwise: 1
  lambda_projection: 0
  lambda_separation: 1.0e-4
  lambda_false_alarm: 0
predict: {likely_odds: 1, sure_odds: 1}
evaluate: {danger_range: 15, camera_height: 1}

crops: {side: 0.3333, size: 384, max_zoom: 1.1}
retinanet:
  encoder: {name: resnet18, pretrained: false}
  width: 0.1
  channels: 26
  head_depth: 4
  anchor_scale: 2
detector:
  epochs: 150
  steps: null
  batch_size: 32
  optimizer: {name: adamw, learning_rate: 0.003, schedule: step, decay_epochs: 50, decay_factor: 0.1}
weighting: {reweighted: gradient}
