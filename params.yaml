# Every setting of the pipeline. "Paper" gives the value in Žust and Kristan, WACV 2022.
# `seascaffold preset NAME` rewrites the values that presets/NAME.yaml lists.
format: 1
seed: 0

compute:
  device: auto  # auto, cpu or cuda
  precision: auto  # of training: float32, bfloat16, or auto for bfloat16 where the hardware has it

data:
  dataset: data/demo/dataset  # to train on: docs/data.md
  benchmark: data/demo/benchmark  # to score on, in the MODS layout: docs/evaluation.md

render: [demo]  # [] when the data is your own
demo:
  seed: 0
  width: 512
  height: 384
  voyages: 24
  frames_per_voyage: 10
  test_sequences: 4

frames:  # the working size, in multiples of 32; frames are stretched to it
  width: 512
  height: 384

horizon:
  band: 0.5  # degrees above and below the horizon where both water and sky stay allowed
  field_of_view: 65  # horizontal degrees, to size that band where there is no calibration
  max_gap: 0.5  # seconds between IMU rows, past which a frame has no attitude

partial_labels:  # eq. 2, in pixels at 512x384
  beta_w: 0.5  # decay of obstacle certainty above a water edge; paper 0.5
  theta_w: 12  # distance at which it ends; paper 12

network:
  encoder:
    name: mobilenetv4_conv_small  # a timm model with features at strides 4 to 32
    pretrained: false  # true downloads timm's weights; or models/pretrained/NAME.safetensors
  channels: 32  # of the decoder
  use_horizon: true  # give the horizon to the decoder

augmentation:
  crop_width: 256
  crop_height: 256
  box_focus: 0.5  # share of the crops placed to show a box
  flip: 0.5  # share of the crops mirrored
  rotation: 5  # most degrees either way
  zoom: 1.3  # most magnification or reduction
  colour: 0.3  # strength of the changes to brightness, contrast, saturation and tint
  horizon_dropout: 0.1  # share of the crops shown without a horizon, so that the model works without one

losses:
  focal_gamma: 2  # paper 2
  small_box_weight: 3  # most that the pixels of a small box are weighted; paper 1
  pairwise_dilation: 2  # these four are BoxInst's, as in the paper
  pairwise_stride: 4  # pixels pooled before neighbours are compared
  pairwise_theta: 2  # colour similarity is exp(-Lab distance / theta)
  pairwise_threshold: 0.1  # least similarity at which neighbours should agree

warmup:  # eq. 3
  epochs: 8  # one crop of each frame; paper 25
  batch_size: 8  # paper 12
  optimizer:
    name: adamw  # adamw or rmsprop; paper rmsprop
    learning_rate: 0.002  # paper 1.0e-6
    momentum: 0.9  # AdamW's first beta; paper 0.9
    weight_decay: 0.01
    schedule: cosine  # cosine, after a short rise, or polynomial; paper polynomial
    decay_power: 0.9  # of the polynomial schedule; paper 0.9
  lambda_pairwise: 0.1  # λ1; paper 1
  lambda_projection: 0.05  # λ2; paper 1

features:
  levels: [1, 2]  # encoder blocks that prototypes use, from 1 (stride 4) to 4 (stride 32); paper [3]

pseudo_labels:  # eqs. 4 to 7
  beta_s: 20  # β_S, the sharpness of the softmax; paper 20
  w: 0.5  # certainty of an estimated label; paper 0.5
  constrain_before_softmax: true  # share the probability among allowed classes only; paper false

retrain:  # eq. 8
  start: teacher  # the weights of the model that made the labels, or scratch; paper scratch
  epochs: 16  # paper 50
  batch_size: 8  # paper 12
  optimizer:  # as under warmup
    name: adamw
    learning_rate: 0.002
    momentum: 0.9
    weight_decay: 0.01
    schedule: cosine
    decay_power: 0.9
  lambda_pairwise: 0.1  # λ1; paper 1
  lambda_separation: 0.0001  # λ3; paper 1.0e-4
  separation_level: 3  # encoder block that the water separation loss acts on

rounds:  # of features, pseudo_labels and retrain; student: teacher
  round1: warmup
segmenter: round1  # the model that becomes models/segmenter

scored:  # model: its file in metrics/
  warmup: warmup
  segmenter: mods

evaluate:
  danger_range: 15  # metres; paper 15
  camera_height: 1  # metres above the water
