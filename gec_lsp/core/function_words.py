"""Function words, in English and in other languages."""

DETERMINERS = frozenset("a an the this that each every its our your their his her my".split())
FUNCTION_WORDS = DETERMINERS | frozenset(
    """these those some any all no both such other i we you he she it they them there here who
    which what when where why how while if unless because since although though so but and or nor
    then than thus however therefore otherwise also now please not as at by for from in into of on
    onto to with without within about after before between during under over through up down out
    off via is are was were be been has have had do does did can cannot could may might must shall
    should will would once""".split()
)

# The commonest words of other languages in Latin letters.
FOREIGN_WORDS = frozenset(
    """le la les un une des du de et est que qui pour dans pas vous sur avec ce el los las una es
    por para con del se il di che non per um uma não der das und ist nicht ein eine mit zu den sie
    het een van niet och att är på nie się jest je bir ve yang dan của và""".split()
)
