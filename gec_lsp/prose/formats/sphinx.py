"""The directives that hold prose, which reStructuredText and MyST have in common."""

# Prose starts on the directive's own line.
ADMONITIONS = set(
    "attention caution danger error hint important note seealso tip todo warning".split()
)
# Prose may start after the version, on the directive's own line.
VERSIONS = set(
    """deprecated version-added version-changed version-deprecated version-removed versionadded
    versionchanged versionremoved""".split()
)
# The argument is a title or a caption.
TITLED = set(
    """admonition card csv-table dropdown grid-item-card list-table rubric sidebar table
    topic""".split()
)
# The argument is a name or a title, and the body is prose. Any other directive may hold code.
CONTAINERS = (TITLED - {"csv-table"}) | set(
    """attribute autoclass autofunction automethod automodule card-carousel class classmethod
    compound confval container data decorator describe div envvar epigraph exception figure function
    glossary grid grid-item group-tab highlights hlist ifconfig macro margin member method module
    object only option property pull-quote staticmethod tab tab-item tab-set tabs toggle type
    var""".split()
)
