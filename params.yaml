# Every setting of the pipeline. "Paper" gives the value in Žust and Kristan, WACV 2022.
# `seascaffold preset NAME` rewrites the values that presets/NAME.yaml lists.
format: 1
seed: 0

compute:
  device: auto  # auto, cpu or cuda
  precision: auto  # of training: float32, bfloat16, or auto for bfloat16 where the hardware has it
  kernels: eager  # of training on one GPU: eager, graphs for CUDA graphs, or compile for torch.compile
  crops_at_once: null  # a larger batch passes in parts, whose gradients add up; null for no limit
  launcher: python  # for two GPUs: torchrun --standalone --nproc-per-node 2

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
  from_image: true  # estimate the horizon of a frame that has no attitude
  image_band: 2  # the least band of such an estimate, in degrees

check:
  accept: []  # kinds of problem that must not stop training: docs/check.md

# The segmenter. To turn it off, empty segmentation, rounds and scored.
segmentation: [weak]

masks: []  # [dense] reads the training frames' dense masks, for the baseline
supervision:  # the labels that each phase starts from: partial, or dense
  warmup: partial
  rounds: partial

partial_labels:  # eq. 2, in pixels at 512x384
  beta_w: 0.5  # decay of obstacle certainty above a water edge; paper 0.5
  theta_w: 12  # distance at which it ends; paper 12

network:
  encoder:
    name: mobilenetv4_conv_small  # a timm model with features at strides 4 to 32
    pretrained: false  # true downloads timm's weights, coco torchvision's; for a file, see models/pretrained/
  output_stride: 32  # 8 or 16 dilates the encoder's last blocks; paper 8
  decoder: pyramid  # pyramid, wasr, deeplabv3, refinenet or bisenet: docs/networks.md; paper wasr
  channels: 32  # of the decoder; paper 1024
  use_horizon: true  # give the horizon to the decoder

augmentation:
  crop_width: 320
  crop_height: 192
  box_focus: 0.5  # share of the crops placed to show a box
  flip: 0.5  # share of the crops mirrored
  rotation: 5  # most degrees either way
  zoom: 1.3  # most magnification or reduction
  colour: 0.2  # strength of the changes to brightness, contrast, saturation and tint
  haze: 0.25  # share of the crops in which what is far fades; paper 0
  paste: 3  # tries, in each crop, to paste a small and a large obstacle from other frames; paper 0
  horizon_dropout: 0.1  # share of the crops shown without a horizon, so that the model works without one

losses:
  focal_gamma: 2  # paper 2
  pairwise_dilation: 2  # these four are BoxInst's, as in the paper
  pairwise_stride: 4  # pixels pooled before neighbours are compared
  pairwise_theta: 2  # colour similarity is exp(-Lab distance / theta)
  pairwise_threshold: 0.1  # least similarity at which neighbours should agree
  separation_level: 3  # encoder block that the water separation loss acts on

warmup:  # eq. 3
  epochs: 6  # one crop of each frame; paper 25
  batch_size: 8  # paper 12
  optimizer:
    name: adamw  # adamw or rmsprop; paper rmsprop
    learning_rate: 0.003  # paper 1.0e-6
    encoder_pace: 1  # the encoder's share of that rate
    momentum: 0.9  # AdamW's first beta; paper 0.9
    max_gradient: null  # the norm that a longer gradient is cut to
    weight_decay: 0.01
    schedule: cosine  # cosine (after a short rise), polynomial or step; paper polynomial
    decay_power: 0.9  # of the polynomial schedule; paper 0.9
    decay_epochs: 50  # the step schedule multiplies by decay_factor this often
    decay_factor: 0.1
  small_box_weight: 3  # most that the pixels of a small box are weighted; paper 1
  edge_weight: 1  # of the pixels on a water edge; paper 1
  lambda_pairwise: 0.1  # λ1; paper 1
  lambda_projection: 0.05  # λ2; paper 1
  lambda_separation: 0  # paper 0
  lambda_false_alarm: 0.01  # against obstacles where the annotation rules them out; paper 0

features:
  levels: [1, 2]  # encoder blocks for prototypes, from 1 (stride 4) to 4; [] takes the predictions; paper [3]

pseudo_labels:  # eqs. 4 to 7
  beta_s: 20  # β_S, the sharpness of the softmax; paper 20
  w: 0.5  # certainty of an estimated label; paper 0.5
  consolidate: true  # apply the constraints to predictions and estimates; paper true
  constrain_before_softmax: true  # share the probability among allowed classes only; paper false
  prediction_power: 2  # sharpens predictions, so that doubt across a wide sky pollutes no prototype; paper 1
  fill_side: 12  # a box with less area than this many pixels squared is all obstacle; paper 0
  hull_bias: 0.33  # similarity that water loses in a box, low down and where colours differ; paper 0
  skyline: true  # a shore ends in a contour, and all above it is sky; paper false

retrain:  # eq. 8
  start: teacher  # the weights of the model that made the labels, or scratch; paper scratch
  epochs: 10  # paper 50
  batch_size: 8  # paper 12
  optimizer:  # as under warmup
    name: adamw
    learning_rate: 0.003
    encoder_pace: 1
    momentum: 0.9
    max_gradient: null
    weight_decay: 0.01
    schedule: cosine
    decay_power: 0.9
    decay_epochs: 50
    decay_factor: 0.1
  small_box_weight: 8
  edge_weight: 8
  lambda_pairwise: 0.01  # λ1; paper 1
  lambda_projection: 0.05  # paper 0
  lambda_separation: 0.0001  # λ3; paper 1.0e-4
  lambda_false_alarm: 0.06  # paper 0

rounds:  # of features, pseudo_labels and retrain; student: teacher
  round1: warmup
segmenter: round1  # the model that becomes models/segmenter

predict:
  mirror: true  # also look at the mirror image, which takes twice as long; paper false
  likely_odds: 0.6  # of each pixel of an obstacle, against the likelier of water and sky; paper 1
  sure_odds: 1.5  # of at least one of its pixels; paper 1

scored:  # model: its file in metrics/
  warmup: warmup
  segmenter: mods

evaluate:
  danger_range: 15  # metres; paper 15
  camera_height: 1  # metres above the water

# The detector. From here on, "paper" is the reweighting paper: see docs/detector.md.
# To turn it off, empty detection and detectors.
detection: [boxes]  # the labels to train on: boxes, or stand_in for the paper's experiments
detectors: [plain, reweighted]  # the variants to train; the last one proposes boxes and ranks suspects

boxes:
  classes: [boat, buoy]  # the labels to detect
  background: []  # labels in the data that are not to be detected

stand_ins: []  # [stand_in] trains a detector to label some frames badly, for the paper's experiments
stand_in:
  seed: 0
  new_share: 0.12  # of the training frames, which it labels and does not train on
  threshold: 0.15  # least score of a label

blend:  # for experiments; these values leave your labels as they are
  seed: 0
  label_share: 1  # of the trusted labels' number, to have in all
  untrusted_share: null  # of the labels, to take from a detector; null takes all that there are
  checked_share: 0  # of the frames, to treat as checked
  damaged_share: 0  # of the unchecked frames, to damage

crops:
  side: 0.3333  # of a small square, as a share of the frame's height; paper 360 / 1080
  size: 384  # that crops are scaled to; paper 384
  max_zoom: 1.1  # small frames are enlarged no more than this, and give smaller crops
  background_ratio: 0.8  # further crops in an epoch, for each box
  whole_frames: false  # train on whole frames at that scale instead

retinanet:
  encoder:  # as under network
    name: resnet18
    pretrained: false
  width: 0.1  # of a ResNet's channels; paper 0.1, for a hundredth of the parameters
  channels: 26  # of the pyramid and the heads; 256 at full width
  head_depth: 1  # convolutions in each head before its last; RetinaNet 4
  anchor_scale: 2  # an anchor's side, in cells

detector:
  epochs: 8
  steps: null  # in place of the epochs, to compare data sets of different sizes
  batch_size: 32  # paper 32
  optimizer:  # as under warmup
    name: adamw  # paper adamw
    learning_rate: 0.003
    encoder_pace: 1
    momentum: 0.9
    max_gradient: 1
    weight_decay: 0.01
    schedule: cosine  # paper step
    decay_power: 0.9
    decay_epochs: 50  # paper 50
    decay_factor: 0.1  # paper 0.1
  focal_alpha: 0.25
  focal_gamma: 2
  box_weight: 0.5  # of the box loss, beside the class loss
  zoom: 1.3  # most magnification or reduction of a crop
  colour: 0.3  # as under augmentation

weighting:  # of each variant's crops: equal, trust, or gradient for eqs. 2 to 4
  plain: equal
  reweighted: trust  # paper gradient

propose:
  threshold: 0.3  # least score of a proposed box

# How much worse `seascaffold compare` lets a metric get, in its own unit. No stage reads these.
tolerances:  # laid out as the files in metrics/
  mods:
    f1: 0.02
    f1_danger: 0.05
    water_edge_error: 1
    miou: 0.02
  detector:
    plain: {ap50: 0.05}
    reweighted: {ap50: 0.05}
