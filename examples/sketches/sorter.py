# A sorting network. It sorts any numbers if it sorts all rows of bits.
numWires = Hyper()
numComparators = Hyper()

# A comparator puts the smaller of two values on its low wire, and the larger on its high one.
low = Param(numWires)[numComparators]
high = Param(numWires)[numComparators]

unsorted = Input(2)[numWires]
in_order = Output(2)[numWires]

@Runtime([2, 2], 2)
def Min(a, b): return min(a, b)
@Runtime([2, 2], 2)
def Max(a, b): return max(a, b)

wires = Var(2)[numComparators + 1, numWires]

for w in range(numWires):
    wires[0, w].set_to(unsorted[w])

for c in range(numComparators):
    with low[c] as i:
        with high[c] as j:
            for w in range(numWires):
                if w == i:
                    wires[c + 1, w].set_to(Min(wires[c, i], wires[c, j]))
                elif w == j:
                    wires[c + 1, w].set_to(Max(wires[c, i], wires[c, j]))
                else:
                    wires[c + 1, w].set_to(wires[c, w])

for w in range(numWires):
    in_order[w].set_to(wires[numComparators, w])

@Print()
def Program():
    for c in range(numComparators):
        print(f"{low[c]}:{high[c]}", end=" " if c + 1 < numComparators else "")
