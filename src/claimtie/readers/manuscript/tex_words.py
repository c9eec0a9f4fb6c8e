"""What LaTeX's commands and environments mean for the text."""

import unicodedata


def _commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


def _greek() -> dict[str, str]:
    names = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi"
    letters: dict[str, str] = {}
    for name in [*names.split(), "chi", "psi", "omega"]:
        small = unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}")
        letters |= {f"\\{name}": small, f"\\var{name}": small, f"\\{name.title()}": small.upper()}
    return letters


_SYMBOLS = {
    "±": "pm textpm mp", "×": "times texttimes", "·": "cdot", "≈": "approx simeq",
    "~": "sim textasciitilde", "≤": "le leq leqslant lesssim", "≥": "ge geq geqslant gtrsim",
    "≠": "ne neq", "<": "textless lt ll", ">": "textgreater gt gg",
    "→": "to rightarrow Rightarrow longrightarrow textrightarrow", "←": "leftarrow gets",
    "↑": "uparrow textuparrow", "↓": "downarrow textdownarrow", "∞": "infty", "∈": "in",
    "…": "ldots dots cdots", "°": "circ degree textdegree", "†": "dagger dag textdagger",
    "‡": "ddagger ddag", "*": "ast star", "✓": "checkmark cmark", "✗": "xmark", "−": "textminus",
    "–": "textendash", "—": "textemdash", "%": "% percent", "&": "&", "$": "$", "#": "#",
    "_": "_ textunderscore", "{": "{", "}": "}", "|": "| mid vert", "§": "S", "∑": "sum", "√": "sqrt",
    "ℓ": "ell", "µ": "micro textmu", "\u2009": ", thinspace", "/": "per slash",
    " ": "; : quad qquad space enspace hfill newline linebreak and", "s": "second",
    "m": "milli metre meter", "k": "kilo", "M": "mega", "G": "giga", "B": "byte", "Hz": "hertz",
    "min": "minute min", "h": "hour", "g": "gram", "W": "watt", "c": "centi", "n": "nano", "dB": "decibel",
    "max": "max", "log": "log", "exp": "exp", "LaTeX": "LaTeX", "ß": "ss", "ø": "o", "e.g.": "eg",
    "i.e.": "ie", "et al.": "etal", "^": "textsuperscript",
}  # fmt: skip
SYMBOLS = {command: text for text, names in _SYMBOLS.items() for command in _commands(names)} | _greek()
SYMBOLS |= {
    "\\ ": " ",
    "~": " ",
    "--": "–",
    "---": "—",
    "``": "“",
    "''": "”",
    "&": " ",
    r"\textsubscript": "_",
}

# The arguments that hold no text: "{" is a required one, "[" and "(" are optional. Any that follow are read.
_LAYOUT = {
    "{": "label vspace hspace bibliography bibliographystyle pagestyle thispagestyle graphicspath "
    "phantom hphantom vphantom index nocite hypersetup sisetup lstset tikzset pgfplotsset "
    "setcitestyle addbibresource date email thanks linespread setstretch noalign ding "
    "usetikzlibrary theoremstyle pagenumbering orcid keywords arrayrulecolor stepcounter "
    "refstepcounter tag hypertarget hyperlink icmltitlerunning icmlkeywords "
    "printAffiliationsAndNotice rowfont geometry newlength cline hhline Xhline institute "
    "addvspace",
    "[{": "includegraphics includepdf documentclass author affil affiliation address color "
    "textcolor cellcolor rowcolor columncolor colorbox rotatebox captionsetup lstinputlisting "
    "setlist RequirePackage",
    "{{": "setlength addtolength setcounter addtocounter resizebox fontsize fcolorbox icmlauthor "
    "icmlaffiliation icmlcorrespondingauthor DeclareMathOperator numberwithin markboth",
    "{{{": "definecolor specialrule addcontentsline rowcolors crefname Crefname",
    "{[": "scalebox raisebox adjustbox",
    "{[{": "newtheorem newcolumntype",
    "[{{": "rule",
    "[[[{": "parbox",
    "[[": "makebox framebox",
    "[": "toprule midrule bottomrule addlinespace footnotemark hyperref makecell thead shortstack "
    "pagebreak printbibliography hdashline",
    "[({": "cmidrule cdashline",
}  # fmt: skip
LAYOUT = {command: spec for spec, names in _LAYOUT.items() for command in _commands(names)}
LENGTHS = frozenset(
    _commands(
        "vskip hskip kern tabcolsep itemsep parskip parindent baselineskip arraycolsep looseness penalty "
        "abovedisplayskip belowdisplayskip fboxsep pdfoutput topsep"
    )
)
HEADINGS = dict(
    zip(_commands("chapter section subsection subsubsection paragraph subparagraph"), range(6), strict=True)
)
REFERENCES = frozenset(_commands("ref eqref autoref cref Cref pageref nameref vref subref"))
CAPTIONS = frozenset(_commands("caption captionof subcaption tablecaption"))
QUANTITIES = frozenset(_commands("num SI qty numrange SIrange qtyrange ang tablenum"))
ROW_ENDS = frozenset(["\\\\", r"\tabularnewline", r"\cr"])
_BASICS = _commands("cite citep citet begin end item par footnote multicolumn multirow title maketitle pm")
BUILT_IN = frozenset([*_BASICS, *LAYOUT, *HEADINGS, *REFERENCES, *CAPTIONS, *QUANTITIES, *ROW_ENDS])
"""These keep their meaning where a template defines them anew, since it only changes their look."""

TABULARS = {
    "tabular": "[{", "tabular*": "{[{", "tabularx": "{[{", "tabulary": "{[{", "longtable": "[{",
    "tblr": "[{", "longtblr": "[{", "NiceTabular": "[{[", "supertabular": "{", "xltabular": "{{",
    "tabu": "{",
}  # fmt: skip
FLOATS = frozenset(["table", "figure", "wraptable", "wrapfigure", "sidewaystable", "subtable", "minipage"])
EQUATIONS = frozenset(
    ["equation", "align", "gather", "multline", "eqnarray", "displaymath", "flalign", "alignat"]
)
WITHOUT_TEXT = frozenset(
    ["thebibliography", "tikzpicture", "algorithmic", "algorithm", "picture", "CCSXML", "icmlauthorlist"]
)
ENVIRONMENT_LAYOUT = {
    "minipage": "[[[{", "subfigure": "[{", "subtable": "[{", "wrapfigure": "[{[{", "wraptable": "[{[{",
    "adjustbox": "{", "multicols": "{", "array": "[{", "spacing": "{", "alignat": "{", "CJK": "{{",
    "list": "{{",
}  # fmt: skip
