"""import_models.py FOLDER: writes resnet18.mlir and minilm.mlir, in linalg, with real weights."""

import subprocess
import sys
from pathlib import Path

import onnx
import timm
import torch
from huggingface_hub import hf_hub_download
from iree.compiler.extras.fx_importer import FxImporter
from iree.turbine.aot.decompositions import current_aot_decompositions

TOKENS = 16
# iree-compile lowers these itself, without decomposing them.
KEPT_WHOLE = "aten.adaptive_avg_pool2d,aten.flatten.using_ints"
# What iree-compile does to a model of the torch dialect first, without its own calling convention.
TO_LINALG = "torch-backend-to-linalg-on-tensors-backend-pipeline"
FROM_ONNX = "torch-onnx-to-torch-backend-pipeline"
FROM_FX = f"torchdynamo-export-to-torch-backend-pipeline{{backend-legal-ops={KEPT_WHOLE}}}"


def lower(source: Path, frontend: str) -> None:
    pipeline = f"--pass-pipeline=builtin.module({frontend},{TO_LINALG})"
    target = source.with_suffix(".mlir")
    subprocess.run(
        ["iree-opt", pipeline, "--mlir-print-debuginfo", source, "-o", target], check=True
    )
    source.unlink()


def import_resnet(folder: Path) -> None:
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    program = torch.export.export(model, (torch.zeros(1, 3, 224, 224),))
    program = program.run_decompositions(current_aot_decompositions())
    importer = FxImporter()
    importer.import_frozen_program(program)
    source = folder / "resnet18.torch"
    source.write_text(importer.module.operation.get_asm(enable_debug_info=True))
    lower(source, FROM_FX)


def import_minilm(folder: Path) -> None:
    model = onnx.load(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))
    for argument in model.graph.input:
        for dim, size in zip(argument.type.tensor_type.shape.dim, (1, TOKENS), strict=True):
            dim.dim_value = size
    fixed, source = folder / "minilm.onnx", folder / "minilm.torch"
    onnx.save(model, fixed)
    subprocess.run(["iree-import-onnx", fixed, "--opset-version", "17", "-o", source], check=True)
    fixed.unlink()
    lower(source, FROM_ONNX)


if __name__ == "__main__":
    import_resnet(Path(sys.argv[1]))
    import_minilm(Path(sys.argv[1]))
