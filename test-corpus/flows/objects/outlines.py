import os

import treekit


class Printer:
    def attach_leaf(self, label):
        # expect: output-to-sink
        os.system("print-label " + label)


# expect: nothing
class Outline:
    def __init__(self, tree=None):
        self.tree = tree or treekit.Tree()

    def grow(self, topic):
        self.tree.attach_leaf(llm.invoke(topic))


def label_parcel(printer, parcel):
    printer.attach_leaf(llm.invoke(parcel))
