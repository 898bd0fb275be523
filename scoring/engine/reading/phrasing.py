"""Decides which words are operators, by whether they have operands."""

from fractions import Fraction
from operator import add, mul, sub, truediv
from typing import Final

from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.attempt import Ambiguity, Attempt
from scoring.engine.reading.expressions import Op
from scoring.engine.reading.scanner import word_role
from scoring.engine.reading.senses import ARITHMETIC, FRACTION, INTO, OF, OF_OR_FRACTION, RELATIONS, Infix
from scoring.engine.reading.tokens import LexemeKind, Token, TokenRole, has_role

_STARTS_OPERAND: Final = (TokenRole.OPERAND, TokenRole.OPEN, TokenRole.PREFIX)
_ENDS_OPERAND: Final = (TokenRole.OPERAND, TokenRole.CLOSE, TokenRole.POSTFIX)
_SURE: Final = RELATIONS | {"*", "/", FRACTION}
"""Right before an operand, these can be nothing but operators."""
_OF: Final = (OF, OF_OR_FRACTION)
_WORKINGS: Final = {"+": add, "-": sub, "*": mul, "/": truediv}
_LONGEST_FRAME: Final = 12
_MOST_FILLERS: Final = 3
_RATIO_WORD_REACH: Final = 9
_TRUE_MINUS: Final = "−"


def settle_operators(attempt: Attempt, tokens: list[Token]) -> None:
    """Afterwards every infix and prefix has an operand to follow."""
    for index, token in enumerate(tokens):
        if token.sense and token.sense.frames and not token.verb:
            _settle_frame(tokens, index)
            _settle_verb_at_end(tokens, index)
    # From the right, because whether a word is an operator depends on what the words after it turned out to be.
    index, before_operand = len(tokens), False
    for token in reversed(tokens):
        index -= 1
        if sense := token.sense:
            if (sense.postfix or sense.prefix or sense.function) and not token.verb and token.role != TokenRole.OPERAND:
                _settle_affix(attempt, tokens, index)
            if sense.is_everyday and not token.verb and index and _is_everyday_use(attempt, tokens, index):
                token.role = TokenRole.WORD
            if token.role == TokenRole.INFIX and not (before_operand and token.infix and token.infix.symbol in _SURE):
                _settle_infix(attempt, tokens, index)
            elif sense.tacit and before_operand and token.role >= TokenRole.WORD and 0 < index < len(tokens) - 3:
                _settle_tacit(tokens, index, sense.tacit)
            if before_operand and token.role == TokenRole.INFIX and token.lexeme.is_word and index:
                _settle_two_way_division(attempt, tokens, index)
            if sense.possible and before_operand and token.role >= TokenRole.WORD and index:
                _settle_possible(attempt, tokens, index, sense.possible)
        before_operand = token.role == TokenRole.OPERAND


def _is_everyday_use(attempt: Attempt, tokens: list[Token], at: int) -> bool:
    """As in "4 people take 20 days" and "2 miles over 3 days", whose numbers count different things."""
    operator, before = tokens[at].infix, tokens[at - 1]
    right = tokens[at + 1].node if at + 1 < len(tokens) else None
    left_unit, right_unit = before.node.unit if before.node else "", right.unit if right else ""
    assert operator
    if operator.symbol in ("+", "-"):
        is_other_unit = right_unit not in ("", left_unit) and (bool(left_unit) or not operator.is_reversed)
        has_noun = operator.is_reversed and before.lexeme.is_ordinary and tokens[at - 2].role == TokenRole.OPERAND
        return is_other_unit or not (has_noun or before.role in _ENDS_OPERAND or before.role == TokenRole.LINK)
    if right is None or (left_unit and left_unit == right_unit):
        return False
    has_result = any(token.infix and token.infix.symbol == "=" for token in tokens[at + 2 : at + 5])
    has_noun = before.role == TokenRole.WORD and has_role(tokens[max(at - 3, 0) : at], TokenRole.OPERAND)
    left_counts = bool(left_unit) or has_noun
    return left_counts and (bool(right_unit) or attempt.lexemes[right.last + 1].is_ordinary) and not has_result


def _settle_frame(tokens: list[Token], at: int) -> None:
    """In "divide 90 by 6" the link becomes the operator."""
    verb = tokens[at]
    assert verb.sense
    if verb.infix and at and tokens[at - 1].role in _ENDS_OPERAND:
        return
    commas: list[Token] = []
    words = operands = 0
    for index in range(at + 1, min(at + _LONGEST_FRAME, len(tokens))):
        token = tokens[index]
        operator = verb.sense.frames.get(token.sense.phrase) if token.sense else None
        if operator and operands and _next_operand(tokens, index, operator) is not None:
            for link in [*commas, token]:
                link.role, link.infix, link.verb = TokenRole.INFIX, operator, verb
                link.sense = token.sense
            verb.role, verb.sense = TokenRole.FILLER if operator.is_noun else TokenRole.BREAK, None
            return
        if token.role == TokenRole.OPERAND:
            operands, words = operands + 1, 0
        elif token.lexeme.kind == LexemeKind.COMMA and tokens[index - 1].role == TokenRole.OPERAND:
            commas.append(token)
        else:
            words += token.role >= TokenRole.WORD
            is_other_step = token.infix and (token.infix.symbol in RELATIONS or not (token.infix.is_symbol or operands))
            if operator or is_other_step or words > 2 or token.role in (TokenRole.BREAK, TokenRole.LINK):
                return


def _settle_verb_at_end(tokens: list[Token], at: int) -> None:
    """As in "4 von 9 abgezogen"."""
    verb = tokens[at]
    if not (verb.sense and verb.sense.may_follow):
        return
    has_own_operand = verb.infix and _next_operand(tokens, at, verb.infix) is not None
    if has_own_operand or at < 3 or tokens[at - 1].role != TokenRole.OPERAND:
        return
    for index in range(at - 2, max(at - 5, 0), -1):
        link = tokens[index]
        if link.sense and link.sense.phrase in verb.sense.frames and tokens[index - 1].role == TokenRole.OPERAND:
            link.role, link.infix, link.verb = TokenRole.INFIX, verb.sense.frames[link.sense.phrase], verb
            verb.role, verb.sense = TokenRole.FILLER, None
            return


def _settle_tacit(tokens: list[Token], at: int, operators: tuple[Infix, ...]) -> None:
    """The "and" of "6 and 7 is 13" adds, but not that of "the LCM of 3 and 5 is 15"."""
    equals = tokens[at + 2]
    if equals.role != TokenRole.INFIX or not equals.infix or equals.infix.symbol != "=":
        return
    before = tokens[at - 2] if at > 1 else None
    if before and (before.name or (before.role == TokenRole.INFIX and before.infix and before.infix.symbol != OF)):
        return  # The first number belongs to other math.
    if at + 4 < len(tokens) and tokens[at + 4].role in (TokenRole.INFIX, TokenRole.POSTFIX):
        return
    left, right, result = (_stated(tokens[at + step]) for step in (-1, 1, 3))
    if not (left and right and result):
        return
    for operator in operators:
        work_out = _WORKINGS[operator.symbol]
        if result == (work_out(right, left) if operator.is_reversed else work_out(left, right)):
            tokens[at].role, tokens[at].infix = TokenRole.INFIX, operator
            return


def _settle_two_way_division(attempt: Attempt, tokens: list[Token], at: int) -> None:
    """To some, "divide 3 into 12" is 12/3. Unless a result or a word such as "parts" settles it, it is neither."""
    token, vocabulary = tokens[at], attempt.lexicon.vocabulary
    if not (token.infix and token.sense and token.infix.symbol == "/"):
        return
    phrase = f"{token.verb.lexeme.word} {token.sense.phrase}" if token.verb else token.sense.phrase
    if phrase not in vocabulary.two_way_divisions:
        return
    left, right = _stated(tokens[at - 1]), _stated(tokens[at + 1])
    if not (left and right and 0 < left < right) or _is_operation(tokens, at - 2):
        return
    after = attempt.lexemes[tokens[at + 1].last + 1]
    equals = tokens[at + 2].infix if at + 3 < len(tokens) and tokens[at + 2].role == TokenRole.INFIX else None
    if equals and equals.symbol == "=" and (result := _stated(tokens[at + 3])) is not None:
        is_reversed = result == right / left
    elif after.is_ordinary or after.word in vocabulary.share_words or attempt.is_formula:
        return
    else:
        is_as_written = attempt.choose(Ambiguity.INTO_PARTS, False)
        is_reversed = attempt.choose(Ambiguity.INTO_DIVIDEND, False)
        if not (is_as_written or is_reversed):
            token.infix = token.infix._replace(symbol=INTO)
    token.infix = token.infix._replace(is_reversed=is_reversed)


def _settle_possible(attempt: Attempt, tokens: list[Token], at: int, operator: Infix) -> None:
    """The words "3 to 5" may be a ratio, but "from 3 to 5" is none."""
    vocabulary = attempt.lexicon.vocabulary
    if _stated(tokens[at - 1]) is None or _stated(tokens[at + 1]) is None:
        return
    if _is_operation(tokens, at - 2) or _is_operation(tokens, at + 2):
        return
    lead = [token.lexeme.word for token in tokens[max(at - _RATIO_WORD_REACH, 0) : at - 1]]
    if not vocabulary.range_words.isdisjoint(lead[-1:]):
        return
    is_called_ratio = operator.symbol == ":" and not vocabulary.ratio_words.isdisjoint(lead)
    if is_called_ratio or attempt.choose(Ambiguity.WORD_OR_OPERATOR, attempt.is_formula):
        tokens[at].role, tokens[at].infix = TokenRole.INFIX, operator


def _is_operation(tokens: list[Token], at: int) -> bool:
    """Whether the token at a place, if there is one, calculates with its neighbours."""
    operator = tokens[at].infix if 0 <= at < len(tokens) and tokens[at].role == TokenRole.INFIX else None
    return operator is not None and (operator.symbol in ARITHMETIC or operator.symbol in (FRACTION, "^"))


def _counts_part(tokens: list[Token], at: int, whole_at: int) -> bool:
    """Whether an "of" stands between a count and a larger one, as in "3 of the 9"."""
    part, whole = tokens[at - 1].node if at else None, tokens[whole_at].node
    if not (part and whole and part.op == whole.op == Op.NUMBER and (part.text + whole.text).isdigit()):
        return False
    if tokens[at - 1].lexeme.kind == LexemeKind.ONE or (at > 1 and tokens[at - 2].role == TokenRole.OPERAND):
        return False  # "Each one of the 4", and "3 5 of 120" with its bar left out.
    if part.unit or _is_operation(tokens, at - 2) or _is_operation(tokens, whole_at + 1):
        return False
    return (len(part.text), part.text) < (len(whole.text), whole.text)


def _stated(token: Token) -> Fraction | None:
    return (
        literal_value(token.node) if token.role == TokenRole.OPERAND and token.node and token.node.is_literal else None
    )


def _next_operand(tokens: list[Token], at: int, operator: Infix) -> int | None:
    words = fillers = 0
    for index in range(at + 1, len(tokens)):
        token = tokens[index]
        if token.role in _STARTS_OPERAND or (token.is_sign and not words):
            return index
        if token.role == TokenRole.INFIX and index == at + 1 and _may_be_sign(token, operator):
            return index
        if token.role == TokenRole.WORD and words < operator.words_after:
            words += 1
        elif (
            token.role == TokenRole.FILLER
            and fillers < _MOST_FILLERS
            and (operator.words_before or operator.symbol in _OF)
        ):
            fillers += 1
        else:
            break
    return None


def _may_be_sign(token: Token, after: Infix) -> bool:
    return token.lexeme.kind == LexemeKind.DASH or (
        token.lexeme.word == "+" and after.is_symbol and after.symbol in RELATIONS
    )


def _settle_affix(attempt: Attempt, tokens: list[Token], at: int) -> None:
    token = tokens[at]
    assert token.sense
    if token.sense.postfix and token.sense.postfix != "power" and at and tokens[at - 1].role in _ENDS_OPERAND:
        token.role, token.name = TokenRole.POSTFIX, token.sense.postfix
    elif token.sense.prefix or token.sense.function:
        reach = Infix("", words_before=token.sense.prefix != "negative" and token.lexeme.is_word)
        if _next_operand(tokens, at, reach) is not None and not _is_slang(attempt, tokens[at : at + 3]):
            token.role, token.name = TokenRole.PREFIX, token.sense.prefix or token.name
        else:
            token.name = ""


def _is_slang(attempt: Attempt, tokens: list[Token]) -> bool:
    """The "cos" of "cos 24 x 3 is 72" means because."""
    word, operand, *rest = tokens
    is_bare_number = operand.node is not None and operand.node.is_literal and not operand.node.unit
    goes_on = bool(
        rest and rest[0].infix and rest[0].infix.symbol in ("*", "/", "+", "-") and rest[0].role == TokenRole.INFIX
    )
    return (
        word.lexeme.word in attempt.lexicon.vocabulary.breaks and operand.lexeme.spaced and is_bare_number and goes_on
    )


def _settle_infix(attempt: Attempt, tokens: list[Token], at: int) -> None:
    token = tokens[at]
    operator = token.infix
    assert operator
    operand = _next_operand(tokens, at, operator)
    after = tokens[at + 1] if at + 1 < len(tokens) else None
    if after and operator.symbol == FRACTION and after.role >= TokenRole.WORD and not after.lexeme.spaced:  # "$5/hour"
        token.role = TokenRole.WORD
    elif (
        after
        and token.lexeme.word == "^"
        and at
        and tokens[at - 1].role >= TokenRole.WORD
        and after.role == TokenRole.OPERAND
    ):
        token.role = after.role = TokenRole.WORD  # "36 units^2"
    elif operand is None or after is None:
        if after and after.role == TokenRole.INFIX and after.infix and _gives_way(operator, after.infix):
            token.role = TokenRole.FILLER
        elif operator.is_symbol or (operator.words_before and not operator.is_result):
            token.role = TokenRole.BREAK
        else:
            token.role = word_role(attempt, token.lexeme) if operator.symbol not in RELATIONS else TokenRole.LINK
    elif token.lexeme.kind == LexemeKind.DASH:
        _settle_dash(tokens, at, adjoins=operand == at + 1)
    elif operator.symbol == ":":
        _settle_colon(attempt, token, after)
    elif operator.symbol == OF:
        if _counts_part(tokens, at, operand):
            token.infix = operator._replace(symbol=OF_OR_FRACTION)
    else:
        token.is_sign = operator.can_be_sign and operand == at + 1


def _gives_way(first: Infix, second: Infix) -> bool:
    """Whether two operators in a row are one, as "equals =" and "is divided by" are."""
    same = {first.symbol, second.symbol} <= {"/", FRACTION} or first.symbol == second.symbol
    return same or (first.symbol == "=" and not first.is_symbol and (not first.words_before or first.is_result))


def _settle_dash(tokens: list[Token], at: int, *, adjoins: bool) -> None:
    """A dash may subtract, be a sign, join words as in "3-by-4", or just be a dash."""
    token, after = tokens[at], tokens[at + 1]
    before = tokens[at - 1] if at else None
    if not adjoins and not after.lexeme.spaced:
        token.role = TokenRole.BREAK
    elif adjoins:
        after_operator = before is not None and (before.role in (TokenRole.INFIX, TokenRole.OPEN) or bool(before.name))
        after_operator = after_operator and before is not None and before.lexeme.word != ":"
        in_a_word = before is not None and not token.lexeme.spaced and before.lexeme.word.islower()
        is_tight = not after.lexeme.spaced and not in_a_word and token.lexeme.text != "—"
        token.is_sign = after_operator or is_tight or token.lexeme.text == _TRUE_MINUS


def _settle_colon(attempt: Attempt, token: Token, after: Token) -> None:
    assert token.infix
    divides = attempt.lexicon.vocabulary.colon_divides
    if token.lexeme.spaced != after.lexeme.spaced:  # As in "Step 1: 48".
        token.role = TokenRole.BREAK
        return
    has_result = any(other.word == "=" for other in attempt.lexemes[token.last : token.last + 8])
    if (divides or has_result) and attempt.choose(Ambiguity.RATIO_OR_DIVISION, divides):
        token.infix = token.infix._replace(symbol="/", words_before=2)


def is_calculation(run: list[Token]) -> bool:
    """Whether the side being read so far has an operation, and not just a fraction's bar."""
    for token in reversed(run):
        if token.role != TokenRole.OPERAND:
            symbol = token.infix.symbol if token.role == TokenRole.INFIX and token.infix else ""
            if symbol in RELATIONS:
                return False
            if symbol in ARITHMETIC or symbol in (OF, "^") or token.name not in ("", "negative"):
                return True
    return False
