# A numbered list of instructions over registers and memory. A jump tests its left register and goes
# to its label. The program has halted once it is past its last line.
numLines = Hyper()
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
JUMP_IF_ZERO = 9
JUMP_IF_NOT_ZERO = 10

NAMES = ["copy", "store", "load", "zero", "increment", "decrement", "add", "subtract", "less_than",
         "jump_if_zero", "jump_if_not_zero"]

instruction = Param(NAMES)[numLines]
left = Param(numRegisters)[numLines]
right = Param(numRegisters)[numLines]
target = Param(numRegisters)[numLines]
label = Param(numLines + 1)[numLines]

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
@Runtime([numLines + 1], 2)
def IsHalted(n): return int(n == numLines)
@Runtime([11, maxInt], 2)
def Jumps(op, a): return (op == JUMP_IF_ZERO and a == 0) or (op == JUMP_IF_NOT_ZERO and a != 0)

memory = Var(maxInt)[numTimesteps, maxInt]
registers = Var(maxInt)[numTimesteps, numRegisters]
first = Var(maxInt)[numTimesteps]
second = Var(maxInt)[numTimesteps]
result = Var(maxInt)[numTimesteps]
is_address = Var(2)[numTimesteps, maxInt]
is_target = Var(2)[numTimesteps, numRegisters]
opcode = Var(11)[numTimesteps]
jumps = Var(2)[numTimesteps]
line = Var(numLines + 1)[numTimesteps]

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
line[0].set_to(0)

for t in range(numTimesteps - 1):
    with line[t] as n:
        if n == numLines:
            opcode[t].set_to(JUMP_IF_ZERO)
            first[t].set_to(0)
            second[t].set_to(0)
            for r in range(numRegisters):
                is_target[t, r].set_to(0)
            line[t + 1].set_to(n)
        else:
            opcode[t].set_to(instruction[n])
            with left[n] as r:
                first[t].set_to(registers[t, r])
            with right[n] as r:
                second[t].set_to(registers[t, r])
            for r in range(numRegisters):
                is_target[t, r].set_to(SameRegister(target[n], r))
            jumps[t].set_to(Jumps(opcode[t], first[t]))
            Update(jumps[t], label[n], n + 1, line[t + 1])

    for m in range(maxInt):
        if opcode[t] == STORE:
            is_address[t, m].set_to(SameValue(first[t], m))
            Update(is_address[t, m], second[t], memory[t, m], memory[t + 1, m])
        else:
            memory[t + 1, m].set_to(memory[t, m])

    Execute(t, opcode[t], first[t], second[t], result[t])
    for r in range(numRegisters):
        if opcode[t] == STORE or opcode[t] == JUMP_IF_ZERO or opcode[t] == JUMP_IF_NOT_ZERO:
            registers[t + 1, r].set_to(registers[t, r])
        else:
            Update(is_target[t, r], result[t], registers[t, r], registers[t + 1, r])

for m in range(maxInt):
    final_memory[m].set_to(memory[numTimesteps - 1, m])
final_is_halted.set_to(IsHalted(line[numTimesteps - 1]))

@Print()
def Program():
    for n in range(numLines):
        op = instruction[n]
        print(f"{n}:", end=" ")
        if op == STORE:
            print(f"{op} r{right[n]} at r{left[n]}")
        elif op >= JUMP_IF_ZERO:
            print(f"{op} r{left[n]} to {label[n]}")
        elif op == ZERO:
            print(f"r{target[n]} = {op}")
        elif op < ADD:
            print(f"r{target[n]} = {op} r{left[n]}")
        else:
            print(f"r{target[n]} = {op} r{left[n]} r{right[n]}")
    print(f"{numLines}: halt")
