"""A frozen linear map that multiplies in 8-bit integers, forwards and backwards. On a processor
that is twice as fast as bfloat16."""

from typing import Any

import torch


@torch.compile(dynamic=True)
def round_rows(values: Any, stretch: Any) -> tuple[Any, Any]:
    """Stretches the columns, and gives each row as integers and a scale."""
    values = values.float() * stretch
    scales = values.abs().amax(1, keepdim=True).clamp(min=1e-30) / 127
    return (values / scales).round().to(torch.int8), scales


@torch.compile(dynamic=True)
def rescale(sums: Any, rows: Any, columns: Any) -> Any:
    return (sums * rows * columns).bfloat16()


def multiply(values: Any, before: Any, levels: Any, after: Any) -> Any:
    rounded, scales = round_rows(values.detach().flatten(0, -2), before)
    product = rescale(torch._int_mm(rounded, levels), scales, after)
    return product.reshape(*values.shape[:-1], -1)


class Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Any, linear: Any) -> Any:
        context.linear = linear
        return multiply(inputs, linear.shrink, linear.levels.T, linear.scales)

    @staticmethod
    def backward(context: Any, *gradients: Any) -> Any:
        linear = context.linear
        return multiply(gradients[0], linear.scales, linear.levels, linear.shrink), None


def freeze(linear: Any, input_sizes: Any) -> None:
    """Large inputs are shrunk and their weights stretched, so that both round well."""
    stretch = input_sizes.float().sqrt()
    linear.levels, scales = round_rows(linear.weight.detach(), stretch)
    linear.scales, linear.shrink = scales.flatten(), 1 / stretch
    linear.forward = lambda inputs: Product.apply(inputs, linear)
    del linear.weight
