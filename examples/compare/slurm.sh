#!/bin/sh
#SBATCH --array=1-20
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=2200M
#SBATCH --time=1:00:00
#SBATCH --requeue
# Not Slurm's count of the array's jobs, which is smaller when only some are sent again.
exec ostend compare "$@" --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-20}"
