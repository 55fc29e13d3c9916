from turnbook.registry import installed

RULESETS = installed()
