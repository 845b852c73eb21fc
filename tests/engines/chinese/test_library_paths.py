"""Where OpenCC and CRFsuite would open the wrong file, or none."""

import pycrfsuite

from gec_lsp.engines.chinese import conversion
from gec_lsp.engines.chinese.crf import Crf


def test_opencc_reads_no_table_from_the_working_folder(tmp_path, monkeypatch):
    for name in ("t2s.json", "tw2s.json", "s2tw.json", "TSPhrases.ocd2"):
        (tmp_path / name).write_text("{}")
    monkeypatch.chdir(tmp_path)
    conversion._converter.cache_clear()
    assert [*map(conversion.to_simplified, ["漢語", "汉语"])] == ["汉语"] * 2
    assert conversion.to_traditional("", "汉语", "") == "漢語"


def test_a_crf_opens_where_crfsuite_cannot_open_its_path(tmp_path, monkeypatch):
    class OnWindows(pycrfsuite.Tagger):
        def open(self, name):
            return super().open(name.encode("ascii", "replace").decode())

    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.append([{"a": 1.0}, {"b": 1.0}], ["M", "O"])
    trainer.train(str(tmp_path / "model"))
    monkeypatch.setattr(pycrfsuite, "Tagger", OnWindows)
    crf = Crf((tmp_path / "model").rename(tmp_path / "张三.crf"))
    assert crf.marginals([{"a": 1.0}])[0]["M"] > 0.5
