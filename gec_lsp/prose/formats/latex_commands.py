"""What LaTeX's common commands and environments mean for the prose around them."""

import re

# The text of the last argument is part of the sentence. The number counts the arguments before it.
STYLES = {
    **dict.fromkeys(
        """alert emph enquote fbox hl makebox mbox text textbf textit textmd textnormal textrm
        textsc textsf textsl textup uline underline""".split(),
        0,
    ),
    **dict.fromkeys("colorbox href hyperlink textcolor".split(), 1),
    **dict.fromkeys("multicolumn multirow resizebox".split(), 2),
    "hyperref": 0,
    "parbox": 1,
    "scalebox": 1,
}
# A group that opens with one of these is part of the sentence too.
DECLARATIONS = set(
    """Huge LARGE Large bf bfseries centering em footnotesize huge indent it itshape large
    leavevmode noindent normalfont normalsize protect raggedleft raggedright relax rm rmfamily sc
    scriptsize scshape sf sffamily sl slshape small tiny unskip upshape xspace""".split()
)
HEADINGS = set(
    """Description caption captionabove captionbelow chapter framesubtitle frametitle paragraph part
    section subcaption subcaptionbox subparagraph subsection subsubsection subtitle tablecaption
    title""".split()
)
# Their optional argument is a caption, or a caption's short form.
SHORT_CAPTIONS = set("Description caption captionof subcaption subfigure subfloat".split())
# Their options may hold a caption or an image's description.
WITH_CAPTIONS = set("includegraphics includesvg lstinputlisting".split())
# How a reference to one label prints: as a number, or with a noun that the label may tell.
REFERENCES = {
    **dict.fromkeys("Cref Vref autoref cref vref zcref".split(), "Section"),
    **dict.fromkeys("figref Figref".split(), "Figure"),
    **dict.fromkeys("tabref Tabref".split(), "Table"),
    **dict.fromkeys("secref Secref".split(), "Section"),
    "eqref": "Equation",
    "ref": "",
}
NOTES = set("endnote footnote footnotetext marginpar sidenote thanks".split())
# With their arguments, these put no word in the sentence.
SILENT = set(
    """color footnotemark hspace index label linebreak nolinebreak nopagebreak pagebreak phantom
    sout todo vspace xout""".split()
)
# Some print authors or a title, some only a raised mark, and some a year. The rest print a bracket.
CITATION = re.compile(
    r"""(?P<name>[Cc]ite(?:t|alt|alp|author|authorNP|fullauthor|name|title|talias|asnoun|A|N|NP|ANP)
          | (?:short|full|mask)cite(?:A|N|author) | (?:[Tt]ext|[Tt]vol|new|name|full|poss)cites?
          | possessivecite)
      | (?P<mark>(?:no|super|[Ff]oot|footfull|[Ff]t?vol|fnote)cites? | footcitetexts?)
      | (?P<year>cite(?:year|yearNP|date|url|field|list|num) | onlinecite)
      | (?:[Pp]aren|[Aa]uto|[Ss]mart|short|mask|[APSaps]?[Vv]ol|[Pp]?[Nn]ote)?[Cc]ites?
      | [Cc]ite(?:p|palias|yearpar|text)""",
    re.VERBOSE,
)
# These include a file. An import names its folder first, and a package is never prose.
IMPORTS = set("import includefrom inputfrom subimport subincludefrom subinputfrom".split())
PACKAGES = set("LoadClass RequirePackage documentclass usepackage".split())
INPUTS = {"InputIfFileExists", "include", "input", "subfile", "subfileinclude", *IMPORTS, *PACKAGES}
BREAKS = INPUTS | set(
    """addbibresource appendix author bibitem bibliography bibliographystyle bigskip bottomrule
    cleardoublepage clearpage cline cmidrule date hline includegraphics item maketitle medskip
    midrule newpage par pause setcounter setlength smallskip tableofcontents toprule""".split()
)
MATHS_DEFINITIONS = {"DeclareMathOperator", "DeclarePairedDelimiter"}
THEOREM_DEFINITIONS = {"declaretheorem", "newtheorem", "spnewtheorem"}
CODE_DEFINITIONS = set(
    """DefineVerbatimEnvironment lstdefinestyle lstnewenvironment lstset newmint newminted
    newmintinline newtcblisting""".split()
)
DEFINITIONS = {
    *"""DeclareRobustCommand def edef gdef xdef newcommand providecommand renewcommand newrobustcmd
    renewrobustcmd newenvironment renewenvironment""".split(),
    *(
        f"{verb}Document{thing}"
        for verb in ("New", "Renew", "Provide", "Declare")
        for thing in ("Command", "Environment")
    ),
    *MATHS_DEFINITIONS,
    *THEOREM_DEFINITIONS,
    *CODE_DEFINITIONS,
}
# Their arguments are never prose, however they read.
LITERALS = set("code lstinline mintinline path texttt url".split())
SYMBOLS = {
    **{mark: mark for mark in "%&$#_{}"},
    **dict.fromkeys([*" \n,;:", "enspace", "hfill", "qquad", "quad", "space"], " "),
    **dict.fromkeys("-/@!", ""),
    **dict.fromkeys(["dots", "ldots", "textellipsis"], "…"),
    "onedot": ".",
    "textemdash": "—",
    "textendash": "–",
}

MATHS = set(
    """IEEEeqnarray align alignat aligned array bmatrix cases dgroup displaymath dmath empheq
    eqnarray equation flalign gather gathered math mathpar multline numcases pmatrix split
    subeqnarray xalignat""".split()
)
VERBATIM = set(
    """BVerbatim LVerbatim Verbatim alltt comment filecontents lstlisting minted spverbatim
    tcblisting verbatim""".split()
)
NOT_PROSE = set(
    """CCSXML algorithmic circuitikz forest picture prooftree pspicture quantikz tabbing
    thebibliography tikzcd tikzpicture xy""".split()
)
OPAQUE = MATHS | VERBATIM | NOT_PROSE
# Their title is in brackets,
THEOREMS = set(
    """assumption axiom claim conjecture corollary definition example exercise fact lemma note
    observation problem proof property proposition question remark solution theorem
    conj cor defn lem prop rmk thm""".split()
)
# and theirs in braces, where a subtitle may follow.
TITLED = {"alertblock", "block", "exampleblock", "frame"}
# What is in these need not be sentences.
FRAGMENTS = set(
    """compactenum compactitem description enumerate itemize longtable tabu tabular tabularx
    tabulary tblr""".split()
)

_KNOWN = {*STYLES, *REFERENCES, *SYMBOLS}.union(
    *(DECLARATIONS, HEADINGS, NOTES, SILENT, BREAKS, DEFINITIONS, LITERALS),
    (f"{{{name}}}" for name in MATHS | VERBATIM | FRAGMENTS | THEOREMS | TITLED | {"document"}),
)


def is_known(name: str) -> bool:
    """It returns whether the tables have a name. Redefining one changes only its look."""
    return name in _KNOWN or bool(CITATION.fullmatch(name))
