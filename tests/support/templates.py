"""Blocks of each format, with gaps: ¶ for a sentence of prose, and § for what only looks like one.

A line of three ¦ parts them. Any of a format's blocks may follow any other, after a blank line.
"""

_MDX = """\
import { A,
  B } from './§'
export const meta = {
  title: '§',

  text: `§ ${f({ a: "§}" })}

§`, // §
}
¦¦¦
export function Card({ name }) {
  const closer = /[}]/

  return <p>Don't §</p>
}
¦¦¦
## ¶
¦¦¦
<Note kind="§" other='§'>
  ¶
</Note>
¦¦¦
<Tabs>
    <Tab
      title="§"
      items={[{ a: '§' }, () => 1 > 0]}
    >
        ¶

        ```js title="§"
        §

        <b {
        ```

        - ¶
        - ¶
    </Tab>
</Tabs>
¦¦¦
¶ It is {items.map(a => "§")} and `§ {` or <code>§</code> now. ¶
¦¦¦
<Step>¶</Step>
<Step>¶</Step>
¦¦¦
{/* §

§ */}
¦¦¦
{ready && (
  <p>§</p>
)}
¦¦¦
<CodeBlock language="text">
§
</CodeBlock>
¦¦¦
> ¶ <Icon
>   name="§"
> /> ¶
¦¦¦
| ¶ | {"§"} |
|---|---|
| <ul><li>¶</li><li>¶</li></ul> | <Badge text="§" /> |
¦¦¦
:::note
¶ See [it](/a "§") and <Link to="§">**it**</Link>.
:::
¦¦¦
{/* gec: off */}

§

{/* gec: on */}
¦¦¦
![¶](a.png) Take $a_{i} < b$ or \\{ it. ¶
"""

_MARKDOWN = """\
```{note}
¶
```
¦¦¦
````{admonition} ¶
:class: §

¶

```python
§
```

¶
````
¦¦¦
::::{tab-set}
:::{tab-item} Linux
:sync: §
¶
:::
::::
¦¦¦
:::{code-block} python
:caption: ¶
§

§
:::
¦¦¦
```{figure} a.png
---
name: §
alt: ¶
---
¶
```
¦¦¦
```{toctree}
§
```
¦¦¦
````md
```{note}
§
```
````
¦¦¦
(teh-label)=
## ¶
¦¦¦
% §
¦¦¦
+++
¶
+++ {"part": "§"}
¦¦¦
¶ See {ref}`§ <a>` and {py:func}`§` now.
¦¦¦
1.  ¶

    ```{warning}
    ¶
    ```

End.
¦¦¦
> ```{tip}
> ¶
> ```
¦¦¦
```{r plot, fig.cap="¶", echo=FALSE}
# §
x <- "§"
```
¦¦¦
```{python}
#| label: §
#| fig-cap: "¶"
x = "§"
```
¦¦¦
::: {.callout-note title="§"}
¶
:::
¦¦¦
It holds [see @teh, p. 3; @b] in @fig-teh and `r "§"`, as @teh:2020 and \\@ref(tab:teh) say. ¶
¦¦¦
{{< figure src="§" caption="¶" >}}
¦¦¦
Press {{< kbd § >}} to mark [it]{.teh title="§"}. ¶
¦¦¦
[![¶](teh.png "§")](b) ![teh](a.png)
¦¦¦
Name   Use
-----  ----------
teh_a  ¶
b      ¶

: ¶
"""

_ASCIIDOC = """\
== ¶
¦¦¦
:name: §
:long: § \\
  §
¦¦¦
¶ Use `§`, +§+, pass:[§], kbd:[§] and {teh} now.
// §
¶
¦¦¦
.¶
[source,python]
----
§

====
§
----
<1> ¶
¦¦¦
[source]
§
§
¦¦¦
Run this.

  §
§
¦¦¦
....
§
....
¦¦¦
[NOTE]
====
¶

[plantuml]
--
§
--
====
¦¦¦
TIP: *¶* _¶_ [.teh]#¶#
¦¦¦
* [x] ¶
** ¶
+
----
§
----
+
¶
. ¶
¦¦¦
`§`:: ¶
Term::
    ¶
¦¦¦
[cols="1m,2,a"]
|===
|§ |¶ |¶
|§
l|§
|¶

[source]
----
§
----

2+|§ |¶
|===
¦¦¦
,===
§,§
,===
¦¦¦
[quote, §]
____
¶
____
¦¦¦
////
§
////
¦¦¦
++++
<p>§</p>
++++
¦¦¦
image::teh.png[¶,300,title="§"]
¦¦¦
ifdef::teh[]
¶
endif::teh[]
¦¦¦
See https://a.b/teh[¶] or <<teh,¶>> or xref:teh.adoc[] now.footnote:[¶] It is stem:[§].(((§)))
¦¦¦
```ruby
§
```
¦¦¦
// gec: off
§
// gec: on
"""

_ORG = """\
* TODO [#A] ¶ [1/2] :teh:work:
SCHEDULED: <2024-01-02 Tue>
:PROPERTIES:
:ID: §
:END:
:LOGBOOK:
- §
:END:
¦¦¦
#+TITLE: ¶
#+AUTHOR: §
¦¦¦
¶ Use =§=, ~§~, src_sh{§}, {{{m(§)}}} and @@html:§@@ now.
¦¦¦
#+CAPTION: ¶
#+begin_src python :var x="§"
§

,* §
#+end_src

#+RESULTS:
- §
- §
¦¦¦
  #+BEGIN_QUOTE
  ¶
  #+BEGIN_EXAMPLE
  §
  #+END_EXAMPLE
  #+END_QUOTE
¦¦¦
# §
: §
¦¦¦
- [X] ¶
  1. *¶*
- =§= :: /¶/
¦¦¦
| ¶ | =§= |
|---+---|
| a | ¶ |
#+TBLFM: §
¦¦¦
#+NAME: rows
| § |

#+begin_src python :var data=rows
#+end_src
¦¦¦
\\begin{equation}
§
\\end{equation}
¦¦¦
See [[https://a.b/teh][¶]] or [[file:§]] now.[fn::¶] It is \\(§\\) [cite:@teh §].[fn:teh]
¦¦¦
[fn:1] ¶
¦¦¦
* COMMENT §
§
** §
* ¶
¦¦¦
#+BEGIN: clocktable :scope file
| § |
#+END:
¦¦¦
# gec: off
§
# gec: on
"""

_MAIL = """\
¶ ¶ ¶ ¶
¦¦¦
On Monday, 2 May, Teh Ann <ann@example.org>
wrote:
> §
>> §

¶
¦¦¦
- ¶
- ¶
¦¦¦
Ann> §
¦¦¦
¶
Reviewed-by: §
¦¦¦
gec: off
§
gec: on
"""

_PYTHON_CELL = """\
# ¶
x = "§ \\" \\\\"
¦¦¦
!echo it's # §
y = 1  # ¶
¦¦¦
def f():
    \"\"\"¶\"\"\"
    return '# §'
¦¦¦
#| label: §
z = 2  #@param §
"""

BLOCKS = {
    name: [block.strip("\n") for block in text.split("¦¦¦\n")]
    for name, text in {
        "mdx": _MDX,
        "markdown": _MARKDOWN,
        "asciidoc": _ASCIIDOC,
        "org": _ORG,
        "mail": _MAIL,
        "python": _PYTHON_CELL,
    }.items()
}
# Each has a mistake that the fake model finds, and is followed by what its fix makes of it.
SENTENCES = [
    ("We open teh door.", "We open the door."),
    ("The kids is in a café.", "The kids are in a café."),
    ("It is “teh” 😀 end.", "It is “the” 😀 end."),
    ("我的帐号在这里。", "我的账号在这里。"),
]


def planted(rng, template):
    """The text with mistakes in every gap, and the text with those in its prose mended."""
    wrong, right = [], []
    for character in template:
        mistaken, mended = rng.choice(SENTENCES) if character in "¶§" else (character, character)
        wrong.append(mistaken)
        right.append(mended if character == "¶" else mistaken)
    return "".join(wrong), "".join(right)


def document(rng, format):
    return planted(rng, "\n\n".join(rng.choices(BLOCKS[format], k=rng.randint(1, 6))) + "\n")
