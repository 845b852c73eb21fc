"""The titles of actions, and the notices that follow them."""

from gec_lsp.config.configuration import Configuration
from gec_lsp.core.codes import BY_NAME, TERM

# In English, and in Chinese.
_MESSAGES = {
    "change": ("Change to ‘{}’", "改为“{}”"),
    "remove": ("Remove ‘{}’", "删除“{}”"),
    "sentence": ("Fix this sentence", "修正整个句子"),
    "document": ("Fix the whole document", "修正整个文档"),
    "document safely": (
        "Make the document’s safe fixes, and leave {}",
        "应用安全修正，其余 {} 处不改",
    ),
    "fix all": ("Make all safe grammar fixes", "应用所有安全的语法修正"),
    "safe": ("Safe fixes", "安全的修正"),
    "unsafe": (
        "Fixes that may change the meaning: tick those you want",
        "可能改变原意的修正：请勾选",
    ),
    "recorded": ("{} (In the baseline)", "{}（已记入基线）"),
    "user": ("Add ‘{}’ to your dictionary", "将“{}”加入用户词典"),
    "user done": ("added ‘{}’ to your dictionary", "已将“{}”加入用户词典"),
    "project": ("Add ‘{}’ to the project’s dictionary", "将“{}”加入项目词典"),
    "project done": ("added ‘{}’ to the project’s dictionary", "已将“{}”加入项目词典"),
    "ignore": ("Ignore this finding at ‘{}’", "忽略“{}”处的这条提示"),
    "ignore done": ("ignored the finding at ‘{}’", "已忽略“{}”处的提示"),
    "off here": ("Switch off {} for this project", "在本项目中关闭“{}”检查"),
    "off here done": ("switched off {} for this project", "已在本项目中关闭“{}”检查"),
    "off": ("Switch off {} everywhere", "在所有文档中关闭“{}”检查"),
    "off done": ("switched off {} everywhere", "已在所有文档中关闭“{}”检查"),
    "term": ("the house term ‘{}’", "项目术语 {}"),
    "pause": ("Pause checking in this file", "暂停检查此文件"),
    "resume": ("Resume checking in this file", "恢复检查此文件"),
    "undo": ("Undo", "撤销"),
    "undo action": ("Undo: {}", "撤销：{}"),
    "undo hint": ("{}. The code actions offer Undo", "{}。可在代码操作中撤销"),
}


def localised(key: str, configuration: Configuration, subject: str = "") -> str:
    return _MESSAGES[key][configuration.in_chinese].format(" ".join(subject.split()))


def selector_title(selector: str, configuration: Configuration) -> str:
    """It returns a selector in words, if it names a kind or a house term."""
    if kind := BY_NAME.get(selector):
        return kind.chinese_title if configuration.in_chinese else kind.title
    if selector.startswith(TERM):
        return localised("term", configuration, selector.removeprefix(TERM))
    return selector
