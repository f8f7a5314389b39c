# Small networks from a random start, for the rendered demo. They need no download.
# It has every setting that another preset changes, so that no preset leaves a trace in the next.
network:
  encoder: {name: mobilenetv4_conv_small, pretrained: false}
  output_stride: 32
  decoder: pyramid
  channels: 32
augmentation: {crop_width: 320, crop_height: 192, box_focus: 0.5, rotation: 5, haze: 0.25, paste: 3, horizon_dropout: 0.1}
warmup:
  epochs: 6
  batch_size: 8
  optimizer: {name: adamw, learning_rate: 0.003, weight_decay: 0.01, schedule: cosine}
  small_box_weight: 3
  lambda_pairwise: 0.1
  lambda_projection: 0.05
  lambda_false_alarm: 0.01
features:
  levels: [1, 2]
pseudo_labels:
  constrain_before_softmax: true
  prediction_power: 2
  fill_side: 12
  hull_bias: 0.33
  skyline: true
retrain:
  start: teacher
  epochs: 10
  batch_size: 8
  optimizer: {name: adamw, learning_rate: 0.003, weight_decay: 0.01, schedule: cosine}
  small_box_weight: 8
  edge_weight: 8
  lambda_pairwise: 0.01
  lambda_projection: 0.05
  lambda_false_alarm: 0.06
predict: {mirror: true, likely_odds: 0.6, sure_odds: 1.5}
crops: {max_zoom: 1.1}
retinanet:
  encoder: {name: resnet18, pretrained: false}
  width: 0.1
  channels: 26
  head_depth: 1
  anchor_scale: 2
detector:
  epochs: 8
  steps: null
  batch_size: 32
  optimizer: {learning_rate: 0.003, schedule: cosine}
weighting: {reweighted: trust}
