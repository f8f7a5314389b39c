# Small pretrained networks, for about a thousand real frames on a CPU.
extends: demo
network:
  encoder: {name: mobilenetv4_conv_small.e2400_r224_in1k, pretrained: true}
warmup: {epochs: 4}
retrain: {epochs: 48}
crops: {max_zoom: 1.5}
retinanet:
  encoder: {name: mobilenetv4_conv_small.e2400_r224_in1k, pretrained: true}
  width: 1
  channels: 32
  anchor_scale: 3
detector:
  steps: 4000
  batch_size: 16
  optimizer: {learning_rate: 0.0015}
