#!/bin/sh
#SBATCH --array=1-20
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=2200M
#SBATCH --time=1:00:00
#SBATCH --requeue
exec ostend compare "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
