import random

import rfc8785

from turnbook.codec import canonical

LETTERS = ['"', "\\", "/", "a", "B", "é", "\u2028", "\ufb33", "\uffff", "😀", "\x7f", *map(chr, range(32))]


def anything(chance, depth=0):
    def text():
        return "".join(chance.choices(LETTERS, k=chance.randrange(4)))

    makers = [text, lambda: chance.randint(-(2**31), 2**31), lambda: chance.choice([None, True, False])]
    if depth < 3:
        makers.append(lambda: [anything(chance, depth + 1) for _ in range(chance.randrange(4))])
        makers += [lambda: {text(): anything(chance, depth + 1) for _ in range(chance.randrange(5))}] * 2
    return chance.choice(makers)()


def test_the_quick_encoding_is_that_of_the_rfc():
    chance = random.Random(8785)
    for value in (anything(chance) for _ in range(3000)):
        assert canonical(value) == rfc8785.dumps(value)
