"""spaCy's parser, in this process and in its own."""

import shutil

import psutil
import pytest

from memtui.default_models import PARSER
from memtui.models.chat import ModelError
from memtui.models.child.parser_files import is_present, parser_folder
from memtui.models.child.parsing import LoadedParser
from memtui.models.parser import SpacyParser
from memtui.models.process import unreported
from memtui.parses import Token
from memtui.settings import Settings, load_settings
from memtui.workspace import open_workspace

WORDS = ["Ada", "lives", "in", "Paris", "."]
TOKENS = [
    Token("Ada", "ada", "NNP", "nsubj", 1, "PERSON"),
    Token("lives", "lives", "VBZ", "ROOT", 1),
    Token("in", "in", "IN", "prep", 1),
    Token("Paris", "paris", "NNP", "pobj", 2, "GPE"),
    Token(".", ".", ".", "punct", 1),
]


@pytest.fixture(scope="module")
def pipeline():
    return LoadedParser(PARSER)


@pytest.fixture
def copied(tmp_path):
    source = parser_folder(PARSER, print)[0]
    return shutil.copytree(source, tmp_path / "model", ignore=shutil.ignore_patterns("checksums.json"))


async def parsed_by(name):
    parser = SpacyParser(str(name), unreported)
    try:
        await parser.load()
        return await parser.parse([WORDS])
    finally:
        await parser.close()


@pytest.mark.real_model
async def test_a_workspace_starts_it_on_first_use_without_torch_and_ends_it():
    before = set(psutil.Process().children())
    async with open_workspace(Settings(":memory:")) as workspace:
        assert await workspace.parser.parse([]) == []
        assert set(psutil.Process().children()) == before
        assert await workspace.parser.parse([WORDS, [], tuple(WORDS)]) == [TOKENS, [], TOKENS]
        assert workspace.over(workspace.store).parser is workspace.parser
        (child,) = set(psutil.Process().children()) - before
        if psutil.LINUX:
            assert not [mapped.path for mapped in child.memory_maps() if "libtorch" in mapped.path]
    assert not child.is_running()


async def test_none_turns_it_off(monkeypatch):
    monkeypatch.setenv("MEMTUI_PARSING_MODEL", "None")
    async with open_workspace(load_settings({"db": ":memory:"})) as workspace:
        assert workspace.parser is None


@pytest.mark.real_model
@pytest.mark.parametrize(
    "words",
    [["I", "ran", ".", "She", "sat", ".", "We", "left"], ["", " ", "\ud83d", "🙂", "\0"], ["x" * 100_000]],
)
def test_any_words_are_one_sentence_with_a_token_each(pipeline, words):
    (tokens,) = pipeline.tokens([words])
    assert [token.text for token in tokens] == words
    assert [token.role for token in tokens].count("ROOT") == 1


@pytest.mark.real_model
def test_it_parses_as_the_whole_of_spacy_does(pipeline):
    import spacy

    texts = ["i'm a nurse, but i can't drive", "We won't pay $40 (it's Bo's bill).", "im gonna move to Oslo"]
    documents = list(spacy.load(parser_folder(PARSER, print)[0]).pipe(texts))
    parses = pipeline.tokens([[token.text for token in document] for document in documents])
    assert [[token[2:] for token in parse] for parse in parses] == [
        [(token.tag_, token.dep_, token.head.i, token.ent_type_) for token in document]
        for document in documents
    ]


@pytest.mark.real_model
async def test_a_folder_serves_and_a_damaged_one_is_named(copied):
    assert is_present(str(copied))
    assert await parsed_by(copied) == [TOKENS]
    weights = copied / "parser" / "model"
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(ModelError, match=f"Cannot load the model {copied}: .*Check the files in that folder"):
        await parsed_by(copied)


@pytest.mark.real_model
async def test_a_pipeline_with_no_parser_is_refused(copied):
    config = copied / "config.cfg"
    config.write_text(config.read_text().replace('"tagger","parser",', '"tagger",'))
    with pytest.raises(ModelError, match="does not tag and parse English"):
        await parsed_by(copied)


@pytest.mark.parametrize("name", ["en_core_web_none", "json", "no/such/folder", "a.b"])
async def test_a_missing_model_is_named_with_the_remedy(name):
    assert not is_present(name)
    with pytest.raises(ModelError, match=f"{name} is neither a folder nor .* set parsing_model"):
        await parsed_by(name)


async def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(ModelError, match=f"{tmp_path} holds no spaCy model"):
        await parsed_by(tmp_path)
