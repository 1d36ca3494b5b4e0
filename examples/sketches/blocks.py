# Basic blocks over registers and memory. A block runs one instruction, then tests a register to
# choose the next block. Control starts at block 1, and has halted once it is at block 0.
numBlocks = Hyper()
numRegisters = Hyper()
numTimesteps = Hyper()
maxInt = Hyper()

COPY = 0
STORE = 1
LOAD = 2
ZERO = 3
INCREMENT = 4
DECREMENT = 5
ADD = 6
SUBTRACT = 7
LESS_THAN = 8

NAMES = ["copy", "store", "load", "zero", "increment", "decrement", "add", "subtract", "less_than"]

instruction = Param(NAMES)[numBlocks + 1]
left = Param(numRegisters)[numBlocks + 1]
right = Param(numRegisters)[numBlocks + 1]
target = Param(numRegisters)[numBlocks + 1]
tested = Param(numRegisters)[numBlocks + 1]
if_above_zero = Param(numBlocks + 1)[numBlocks + 1]
if_zero = Param(numBlocks + 1)[numBlocks + 1]

instruction[0].set_to_constant(COPY)
left[0].set_to_constant(0)
right[0].set_to_constant(0)
target[0].set_to_constant(0)
tested[0].set_to_constant(0)
if_above_zero[0].set_to_constant(0)
if_zero[0].set_to_constant(0)

initial_memory = Input(maxInt)[maxInt]
final_memory = Output(maxInt)[maxInt]
final_is_halted = Output(2)

@Runtime([maxInt, maxInt], maxInt)
def Add(a, b): return (a + b) % maxInt
@Runtime([maxInt, maxInt], maxInt)
def Subtract(a, b): return (a - b) % maxInt
@Runtime([maxInt, maxInt], maxInt)
def LessThan(a, b): return int(a < b)
@Runtime([maxInt, maxInt], 2)
def SameValue(a, b): return int(a == b)
@Runtime([numRegisters, numRegisters], 2)
def SameRegister(a, b): return int(a == b)
@Runtime([numBlocks + 1], 2)
def IsHalted(b): return int(b == 0)

memory = Var(maxInt)[numTimesteps, maxInt]
registers = Var(maxInt)[numTimesteps, numRegisters]
first = Var(maxInt)[numTimesteps]
second = Var(maxInt)[numTimesteps]
result = Var(maxInt)[numTimesteps]
is_address = Var(2)[numTimesteps, maxInt]
is_target = Var(2)[numTimesteps, numRegisters]
condition = Var(maxInt)[numTimesteps]
is_zero = Var(2)[numTimesteps]
block = Var(numBlocks + 1)[numTimesteps]

@Inline()
def Execute(t, op, a, b, out):
    if op == COPY:
        out.set_to(a)
    elif op == LOAD:
        with a as address:
            out.set_to(memory[t, address])
    elif op == INCREMENT:
        out.set_to(Add(a, 1))
    elif op == DECREMENT:
        out.set_to(Subtract(a, 1))
    elif op == ADD:
        out.set_to(Add(a, b))
    elif op == SUBTRACT:
        out.set_to(Subtract(a, b))
    elif op == LESS_THAN:
        out.set_to(LessThan(a, b))
    else:
        out.set_to(0)

@Inline()
def Update(is_chosen, value, before, after):
    if is_chosen == 1:
        after.set_to(value)
    elif is_chosen == 0:
        after.set_to(before)

for m in range(maxInt):
    memory[0, m].set_to(initial_memory[m])
for r in range(numRegisters):
    registers[0, r].set_to(0)
block[0].set_to(1)

for t in range(numTimesteps - 1):
    with block[t] as b:
        with left[b] as r:
            first[t].set_to(registers[t, r])
        with right[b] as r:
            second[t].set_to(registers[t, r])

        if instruction[b] == STORE:
            for m in range(maxInt):
                is_address[t, m].set_to(SameValue(first[t], m))
                Update(is_address[t, m], second[t], memory[t, m], memory[t + 1, m])
            for r in range(numRegisters):
                registers[t + 1, r].set_to(registers[t, r])
        else:
            Execute(t, instruction[b], first[t], second[t], result[t])
            for m in range(maxInt):
                memory[t + 1, m].set_to(memory[t, m])
            for r in range(numRegisters):
                is_target[t, r].set_to(SameRegister(target[b], r))
                Update(is_target[t, r], result[t], registers[t, r], registers[t + 1, r])

        with tested[b] as r:
            condition[t].set_to(registers[t + 1, r])
        is_zero[t].set_to(SameValue(condition[t], 0))
        Update(is_zero[t], if_zero[b], if_above_zero[b], block[t + 1])

for m in range(maxInt):
    final_memory[m].set_to(memory[numTimesteps - 1, m])
final_is_halted.set_to(IsHalted(block[numTimesteps - 1]))

@Print()
def Program():
    print("0: halt")
    for b in range(1, numBlocks + 1):
        op = instruction[b]
        print(f"{b}:", end=" ")
        if op == STORE:
            print(f"{op} r{right[b]} at r{left[b]}", end="; ")
        elif op == ZERO:
            print(f"r{target[b]} = {op}", end="; ")
        elif op < ADD:
            print(f"r{target[b]} = {op} r{left[b]}", end="; ")
        else:
            print(f"r{target[b]} = {op} r{left[b]} r{right[b]}", end="; ")
        print(f"if r{tested[b]} > 0 goto {if_above_zero[b]} else {if_zero[b]}")
