"""Rewrites the front end's picking of pixels for ncnn, which can sample a grid but cannot gather.

The pixels are the same. But the whole image must become floats first, so a large one takes longer.
"""

import onnx

from lenet.export.graphs import Index
from lenet.models.graph_builder import FLOAT, Builder


def _points_of(gather: onnx.NodeProto, index: Index) -> str:
    """Back along the nodes that `nets.ops` writes for `pick`."""
    node = index.makers[gather.input[1]]
    while node.op_type != "Cast":
        node = index.makers[node.input[0]]
    return str(node.input[0])


def with_grid_sampling(frontend: onnx.ModelProto) -> onnx.ModelProto:
    index, builder = Index(frontend.graph), Builder("sampling")
    flat = {node.output[0] for node in index.users["image"] if node.op_type == "Reshape"}
    if not flat:
        return frontend
    image = builder["image"]
    planes = image.op("Cast", to=FLOAT).op("Transpose", perm=[2, 1, 0]).op("Unsqueeze", [0])
    extent = image.op("Shape", end=2).op("Cast", to=FLOAT).reshape(1, 2, 1, 1)
    for node in frontend.graph.node:
        if node.op_type == "Gather" and node.input[0] in flat:
            grid = (builder[_points_of(node, index)].op("Floor") * 2 + 1) / extent - 1
            picked = planes.op(
                "GridSample", grid.op("Transpose", perm=[0, 2, 3, 1]), mode="nearest", padding_mode="border"
            )
            picked.reshape(4, -1).op("Transpose", perm=[1, 0]).named(node.output[0])
        else:
            builder.nodes.append(node)
    index.constants |= {each.name: onnx.numpy_helper.to_array(each) for each in builder.constants}
    index.rebuild(builder.nodes)
    return frontend
