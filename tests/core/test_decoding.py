import pytest

from gec_lsp.core.decoding import decode

TEXT = "It’s 账号。\r\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_is_left_out_and_written_back(codec):
    found = decode(data := f"\ufeff{TEXT}".encode(codec))
    assert (found.text, found.encode(TEXT)) == (TEXT, data)


def test_an_older_encoding_is_read_only_when_it_is_named():
    with pytest.raises(UnicodeError):
        decode(TEXT.encode("gbk"))
    assert decode(TEXT.encode("gbk"), "gbk").text == TEXT
