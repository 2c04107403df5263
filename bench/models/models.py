"""The networks of models.mjs, in PyTorch and in ONNX Runtime, with the same weights."""

import io
import math
import warnings

import torch
import torchvision
from torch import nn

LAYERS, WIDTH, HEADS = 6, 384, 12


class EncoderLayer(nn.Module):
    def __init__(self):
        super().__init__()
        self.query, self.key, self.value, self.output = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.first_norm = nn.LayerNorm(WIDTH)
        self.feed_forward = nn.Sequential(
            nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(), nn.Linear(4 * WIDTH, WIDTH)
        )
        self.second_norm = nn.LayerNorm(WIDTH)

    def forward(self, x):
        q, k, v = (
            project(x).unflatten(2, (HEADS, -1)).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        mixed = nn.functional.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)
        attended = self.first_norm(self.output(mixed) + x)
        return self.second_norm(self.feed_forward(attended) + attended)


MODELS = {
    "encoder": lambda: nn.Sequential(*(EncoderLayer() for _ in range(LAYERS))),
    "mobileNetV2": torchvision.models.mobilenet_v2,
    "resNet18": torchvision.models.resnet18,
}


def build(name, numbers):
    """Takes the weights as weights.mjs does."""
    model, numbers, taken = MODELS[name]().eval(), torch.as_tensor(numbers), 0
    for key, weight in model.state_dict().items():
        if not weight.is_floating_point():
            continue
        part = numbers[taken : taken + weight.numel()].reshape(weight.shape)
        taken += weight.numel()
        if weight.ndim > 1:
            weight.copy_(part * math.sqrt(3 / weight[0].numel()))
        else:
            weight.copy_(part * 0.1 + key.endswith(("weight", "running_var")))
    return model


def in_torch(name, numbers, x):
    """A network for images has its channels last and its batch norms folded in, which is quickest."""
    model = build(name, numbers)
    if x.ndim < 4:
        return model
    from torch.fx.experimental.optimization import fuse

    fused = fuse(model, inplace=True).to(memory_format=torch.channels_last)
    return lambda images: fused(images.contiguous(memory_format=torch.channels_last))


def in_onnx(name, numbers, x):
    import onnxruntime

    exported = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        model, example = build(name, numbers), torch.as_tensor(x)
        torch.onnx.export(model, example, exported, input_names=["x"], dynamo=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(exported.getvalue(), options)
    return lambda inputs: session.run(None, {"x": inputs})[0]
