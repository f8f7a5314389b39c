# A small network from a random start, for the rendered demo. It needs no download.
network:
  encoder: {name: mobilenetv4_conv_small, pretrained: false}
warmup: {epochs: 8}
retrain: {epochs: 16}
