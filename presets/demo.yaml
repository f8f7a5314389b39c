# Small networks from a random start, for the rendered demo. They need no download.
network:
  encoder: {name: mobilenetv4_conv_small, pretrained: false}
warmup: {epochs: 6}
retrain: {epochs: 10}
crops: {max_zoom: 1.1}
retinanet:
  encoder: {name: resnet18, pretrained: false}
  width: 0.1
  channels: 26
  anchor_scale: 2
detector:
  steps: null
  batch_size: 32
  optimizer: {learning_rate: 0.003}
