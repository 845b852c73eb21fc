"""What LaTeX's common commands and environments mean for the prose around them."""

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
    """autocite citep color footcite footnotemark hspace index label linebreak nocite nolinebreak
    nopagebreak pagebreak parencite phantom supercite todo vspace""".split()
)
BREAKS = set(
    """addbibresource appendix author bibitem bibliography bibliographystyle bigskip bottomrule
    cleardoublepage clearpage cline cmidrule date documentclass hline include includegraphics input
    item maketitle medskip midrule newpage newtheorem par pause setcounter setlength smallskip
    tableofcontents toprule usepackage""".split()
)
DEFINITIONS = set(
    """DeclareMathOperator DeclareRobustCommand NewDocumentCommand def edef gdef newcommand
    newenvironment providecommand renewcommand renewenvironment DefineVerbatimEnvironment
    lstdefinestyle lstnewenvironment lstset newmint newminted newmintinline newtcblisting""".split()
)
# Their arguments are never prose, however they read.
LITERALS = set("code lstinline mintinline path texttt url".split())
SYMBOLS = {
    **{mark: mark for mark in "%&$#_{}"},
    **dict.fromkeys([*" \n,;:", "enspace", "hfill", "qquad", "quad", "space"], " "),
    **dict.fromkeys("-/@!", ""),
    **dict.fromkeys(["dots", "ldots", "textellipsis"], "…"),
    "textemdash": "—",
    "textendash": "–",
}

MATHS = set(
    "align alignat displaymath dmath eqnarray equation flalign gather math multline".split()
)
VERBATIM = set(
    """BVerbatim LVerbatim Verbatim alltt comment filecontents lstlisting minted spverbatim
    tcblisting verbatim""".split()
)
NOT_PROSE = set(
    """CCSXML algorithmic circuitikz forest picture pspicture tabbing thebibliography tikzcd
    tikzpicture""".split()
)
# What is in these need not be sentences.
FRAGMENTS = set(
    """compactenum compactitem description enumerate itemize longtable tabu tabular tabularx
    tabulary tblr""".split()
)
