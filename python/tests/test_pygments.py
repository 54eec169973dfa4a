"""The lexers, found as Pygments finds plug-ins."""

from __future__ import annotations

import pygments
import pytest
from pygments.formatters import get_formatter_by_name
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename, guess_lexer
from pygments.token import Keyword, Name

from warplight.pygments import WarplightLexer

SAMPLES = {
    "cuda": ("__shfl_sync(m, v, 0);", "__shfl_sync"),
    "hip": ("hipMalloc(&p, 4);", "hipMalloc"),
    "opencl": ("x = dot(a, b);", "dot"),
    "openshmem": ("shmem_init();", "shmem_init"),
    "nvshmem": ("nvshmem_init();", "nvshmem_init"),
    "c": ("clFinish(q);", "clFinish"),
    "cpp": ("cudaFree(p);", "cudaFree"),
    "python": ('s = "__global__ void k() { __syncthreads(); }"', "__syncthreads"),
}


@pytest.mark.parametrize("language", SAMPLES)
def test_each_lexer_knows_its_language_and_tiles_the_text(language: str) -> None:
    code, name = SAMPLES[language]
    code = f'"é😀\udc80"\n{code}\n'
    tokens = list(get_lexer_by_name(f"warplight-{language}").get_tokens_unprocessed(code))
    assert (code.index(name), Name.Builtin, name) in tokens
    assert "".join(text for _, _, text in tokens) == code
    assert all(code.startswith(text, index) for index, _, text in tokens)


def test_an_opcode_is_in_parts() -> None:
    tokens = list(get_lexer_by_name("warplight-ptx").get_tokens("wgmma.fence.sync.aligned;"))
    assert tokens[:2] == [(Keyword, "wgmma"), (Name.Attribute, ".fence")]


@pytest.mark.parametrize("name", ["hip", "opencl", "openshmem", "nvshmem"])
def test_a_name_that_pygments_lacks_is_ours(name: str) -> None:
    assert isinstance(get_lexer_by_name(name), WarplightLexer)


def test_we_claim_gpu_files_and_no_others() -> None:
    for file in ["k.cu", "k.ptx", "k.hip", "k.cl"]:
        assert isinstance(get_lexer_for_filename(file), WarplightLexer)
        assert isinstance(get_lexer_for_filename(file, "int x;"), WarplightLexer)
    for file, code in [("k.c", None), ("k.py", None), ("k.cl", "(defun f ())")]:
        assert not isinstance(get_lexer_for_filename(file, code), WarplightLexer)
    assert guess_lexer("__global__ void k() { threadIdx.x; }").name == "CUDA (warplight)"
    assert not isinstance(guess_lexer("Some plain words."), WarplightLexer)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("cuda", "__global__ void k() { threadIdx.x; }"),
        ("hip", "#include <hip/hip_runtime.h>\n__global__ void k() { hipFree(0); }"),
        ("opencl", "__kernel void k(__global int *a) { a[get_global_id(0)] = 0; }"),
        ("ptx", ".version 8.0\n.target sm_80\n.entry k() { ret; }"),
    ],
)
def test_each_lexer_rates_its_own_language(language: str, code: str) -> None:
    assert get_lexer_by_name(f"warplight-{language}").analyse_text(code) == 0.9


@pytest.mark.parametrize("formatter", ["html", "latex", "terminal", "terminal256", "svg", "rtf"])
def test_formatters_accept_a_deprecated_name(formatter: str) -> None:
    lexer, code = get_lexer_by_name("warplight-cuda"), "cudaThreadExit();"
    assert next(lexer.get_tokens(code))[0] is Name.Builtin.Deprecated
    assert "cudaThreadExit" in pygments.highlight(code, lexer, get_formatter_by_name(formatter))
