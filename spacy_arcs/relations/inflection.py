"""The forms of an English verb, so that a predicate can be asked for in any of them."""

import re

# Each verb's past forms. One that is chiefly a verb of its own is left out: to ask for "found" is
# to ask who founded what, and the same goes for "bound", "ground", "lay" and "wound".
_IRREGULAR_VERBS = """
    arise arose arisen, awake awoke awoken, be was were been am is are, bear bore born borne,
    beat beaten, become became, begin began begun, bend bent, bid bade bidden, bind,
    bite bit bitten, bleed bled, blow blew blown, break broke broken, breed bred, bring brought,
    build built, burn burned burnt, buy bought, catch caught, choose chose chosen, cling clung,
    come came, creep crept, deal dealt, dig dug, dive dived dove, do did done, draw drew drawn,
    dream dreamed dreamt, drink drank drunk, drive drove driven, dwell dwelled dwelt,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find, flee fled,
    fling flung, fly flew flown, freeze froze frozen, get got gotten, give gave given,
    go went gone, grind, grow grew grown, hang hanged hung, have had has, hear heard,
    hide hid hidden, hold held, keep kept, kneel kneeled knelt, know knew known, lay laid,
    lead led, lean leaned leant, leap leaped leapt, learn learned learnt, leave left, lend lent,
    lie lied lain, light lighted lit, lose lost, make made, mean meant, meet met, pay paid,
    plead pleaded pled, prove proved proven, ride rode ridden, ring ringed rang rung,
    rise rose risen, run ran, say said, see saw seen, seek sought, sell sold, send sent,
    sew sewed sewn, shake shook shaken, shine shined shone, shoot shot, show showed shown,
    shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, slay slew slain, sleep slept,
    slide slid, sling slung, smell smelled smelt, sow sowed sown, speak spoke spoken,
    speed speeded sped, spell spelled spelt, spend spent, spill spilled spilt, spin spun,
    spit spat, spoil spoiled spoilt, spring sprang sprung, stand stood, steal stole stolen,
    stick stuck, sting stung, stink stank stunk, stride strode, strike struck stricken,
    string strung, strive strived strove striven, swear swore sworn, sweep swept,
    swell swelled swollen, swim swam swum, swing swung, take took taken, teach taught,
    tear tore torn, tell told, think thought, throw threw thrown, tread trod trodden,
    wake woke woken, wear wore worn, weave weaved wove woven, weep wept, win won, wring wrung,
    write wrote written, forbid forbade forbidden, forsake forsook forsaken
"""
_IRREGULAR = {lemma: forms for lemma, *forms in map(str.split, _IRREGULAR_VERBS.split(","))}
_PREFIX = re.compile(r"(?:be|co|fore|for|mis|out|over|re|un|under|up|with)-?")
_SHORT_ENDING = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")
_ONE_SYLLABLE = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiou]")


def lemmas_of(form: str) -> set[str]:
    """Return all that may be the lemma of a form, which include the form itself."""
    guesses = {form[: len(form) - cut] + end for cut in range(5) for end in ("", "e", "y", "ie")}
    for lemma, forms in _IRREGULAR.items():
        guesses.update(form.removesuffix(past) + lemma for past in forms if form.endswith(past))
    return {lemma for lemma in guesses if form in verb_forms(lemma)}


def verb_forms(lemma: str) -> frozenset[str]:
    """Return the lemma and its forms. Where spelling cannot decide, both spellings are there."""
    forms = {lemma, _third_person(lemma), *past_forms(lemma)}
    forms.update(f"{stem}ing" for stem in _stems(lemma))
    if lemma.endswith("ie"):
        forms.add(f"{lemma[:-2]}ying")
    elif lemma == "be" or lemma.endswith(("ee", "oe", "ye")):
        forms.add(f"{lemma}ing")
    return frozenset(forms)


def past_forms(lemma: str) -> list[str]:
    if lemma in _IRREGULAR:
        return _IRREGULAR[lemma]
    if re.search("[^aeiou]y$", lemma):
        forms = [f"{lemma[:-1]}ied"]
    else:
        forms = [f"{stem}ed" for stem in _stems(lemma)]
    # "Resell" goes like "sell", but "behave" does not go like "have".
    for cut in range(2, min(len(lemma), 7)):
        if _PREFIX.fullmatch(lemma[:cut]):
            forms += [lemma[:cut] + form for form in _IRREGULAR.get(lemma[cut:], ())]
    return forms


def _third_person(lemma: str) -> str:
    if re.search("[^aeiou]y$", lemma):
        return f"{lemma[:-1]}ies"
    return f"{lemma}es" if re.search("(?:[sxz]|[cs]h|[^o]o)$", lemma) else f"{lemma}s"


def _stems(lemma: str) -> list[str]:
    """Return what may stand before "ed" and "ing".

    "Merge" has "merg", and "stop" has "stopp". In a longer verb doubling depends on the stress,
    so "offer" has both "offer" and "offerr".
    """
    if lemma.endswith("e"):
        return [lemma[:-1]]
    if lemma.endswith("ic"):
        return [f"{lemma}k"]
    if not _SHORT_ENDING.search(lemma):
        return [lemma]
    doubled = lemma + lemma[-1]
    return [doubled] if _ONE_SYLLABLE.fullmatch(lemma) else [lemma, doubled]
