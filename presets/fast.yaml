# A small pretrained network, for about a thousand real frames on a CPU.
network:
  encoder: {name: mobilenetv4_conv_small.e2400_r224_in1k, pretrained: true}
warmup: {epochs: 4}
retrain: {epochs: 24}
