# A circuit on a few wires. Each gate in turn reads two wires and overwrites one.
numWires = Hyper()
numGates = Hyper()
numOutputs = Hyper()

gate = Param(["and", "or", "xor", "not", "copy"])[numGates]
left = Param(numWires)[numGates]
right = Param(numWires)[numGates]
target = Param(numWires)[numGates]

initial_wires = Input(2)[numWires]
final_wires = Output(2)[numOutputs]

@Runtime([2, 2], 2)
def And(a, b): return a and b
@Runtime([2, 2], 2)
def Or(a, b): return a or b
@Runtime([2, 2], 2)
def Xor(a, b): return a ^ b
@Runtime([2], 2)
def Not(a): return not a
@Runtime([numWires, numWires], 2)
def SameWire(a, b): return int(a == b)

@Inline()
def Apply(kind, a, b, out):
    if kind == 0:
        out.set_to(And(a, b))
    elif kind == 1:
        out.set_to(Or(a, b))
    elif kind == 2:
        out.set_to(Xor(a, b))
    elif kind == 3:
        out.set_to(Not(a))
    elif kind == 4:
        out.set_to(a)

wires = Var(2)[numGates + 1, numWires]
first = Var(2)[numGates]
second = Var(2)[numGates]
result = Var(2)[numGates]
overwritten = Var(2)[numGates, numWires]

for w in range(numWires):
    wires[0, w].set_to(initial_wires[w])

for g in range(numGates):
    with left[g] as w:
        first[g].set_to(wires[g, w])
    with right[g] as w:
        second[g].set_to(wires[g, w])
    Apply(gate[g], first[g], second[g], result[g])
    for w in range(numWires):
        overwritten[g, w].set_to(SameWire(target[g], w))
        if overwritten[g, w] == 1:
            wires[g + 1, w].set_to(result[g])
        elif overwritten[g, w] == 0:
            wires[g + 1, w].set_to(wires[g, w])

for w in range(numOutputs):
    final_wires[w].set_to(wires[numGates, w])

@Print()
def Program():
    for g in range(numGates):
        if gate[g] < 3:
            print(f"w{target[g]} = w{left[g]} {gate[g]} w{right[g]}")
        else:
            print(f"w{target[g]} = {gate[g]} w{left[g]}")
