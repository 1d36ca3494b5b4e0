# A Turing machine on a ring of tape. The head starts at cell 0 in state 1; state 0 halts.
numTapeSymbols = Hyper()
numHeadStates = Hyper()
tapeLength = Hyper()
numTimesteps = Hyper()

# The rule for each state and symbol.
write = Param(numTapeSymbols)[numHeadStates, numTapeSymbols]
move = Param(["stay", "right", "left"])[numHeadStates, numTapeSymbols]
next_state = Param(numHeadStates)[numHeadStates, numTapeSymbols]

initial_tape = Input(numTapeSymbols)[tapeLength]
final_tape = Output(numTapeSymbols)[tapeLength]
final_is_halted = Output(2)

@Runtime([tapeLength, 3], tapeLength)
def Moved(position, direction):
    if direction == 0:
        return position
    elif direction == 1:
        return (position + 1) % tapeLength
    else:
        return (position - 1) % tapeLength

@Runtime([tapeLength, tapeLength], 2)
def SameCell(a, b): return int(a == b)

@Runtime([numHeadStates], 2)
def IsHalted(s): return int(s == 0)

tape = Var(numTapeSymbols)[numTimesteps, tapeLength]
head = Var(tapeLength)[numTimesteps]
state = Var(numHeadStates)[numTimesteps]
halted = Var(2)[numTimesteps]
written = Var(numTapeSymbols)[numTimesteps]
under_head = Var(2)[numTimesteps, tapeLength]

for i in range(tapeLength):
    tape[0, i].set_to(initial_tape[i])
head[0].set_to(0)
state[0].set_to(1)
halted[0].set_to(0)

for t in range(numTimesteps - 1):
    if halted[t] == 1:
        for i in range(tapeLength):
            tape[t + 1, i].set_to(tape[t, i])
        head[t + 1].set_to(head[t])
        state[t + 1].set_to(state[t])
    elif halted[t] == 0:
        with state[t] as s:
            with head[t] as h:
                with tape[t, h] as symbol:
                    written[t].set_to(write[s, symbol])
                    head[t + 1].set_to(Moved(h, move[s, symbol]))
                    state[t + 1].set_to(next_state[s, symbol])
        for i in range(tapeLength):
            under_head[t, i].set_to(SameCell(head[t], i))
            if under_head[t, i] == 1:
                tape[t + 1, i].set_to(written[t])
            else:
                tape[t + 1, i].set_to(tape[t, i])
    halted[t + 1].set_to(IsHalted(state[t + 1]))

for i in range(tapeLength):
    final_tape[i].set_to(tape[numTimesteps - 1, i])
final_is_halted.set_to(halted[numTimesteps - 1])

@Print()
def Program():
    for s in range(1, numHeadStates):
        for c in range(numTapeSymbols):
            print(f"state {s}, read {c}: write {write[s, c]}, {move[s, c]},", end=" ")
            print("halt" if next_state[s, c] == 0 else f"state {next_state[s, c]}")
