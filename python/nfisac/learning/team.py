"""The processes that train one network together: one, or those that torchrun started."""

import atexit
import os

import torch
from torch import distributed, nn


class Team:
    """Each draws its own batches, and all take the same steps."""

    def __init__(self) -> None:
        self.device = torch.device("cpu")
        if torch.cuda.is_available():
            self.device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        if distributed.is_torchelastic_launched() and not distributed.is_initialized():
            distributed.init_process_group("nccl" if self.device.type == "cuda" else "gloo")
            atexit.register(distributed.destroy_process_group)
        self.rank = distributed.get_rank() if distributed.is_initialized() else 0
        self.size = distributed.get_world_size() if distributed.is_initialized() else 1
        self.is_leader = self.rank == 0

    def mean(self, value: float) -> float:
        """Over the processes, so it also waits for them all."""
        if self.size == 1:
            return value
        total = torch.tensor(value, dtype=torch.float64, device=self.device)
        distributed.all_reduce(total)
        return total.item() / self.size

    def share_gradients(self, network: nn.Module) -> None:
        if self.size == 1:
            return
        gradients = [p.grad for p in network.parameters() if p.grad is not None]
        total = nn.utils.parameters_to_vector(gradients)
        distributed.all_reduce(total)
        nn.utils.vector_to_parameters(total / self.size, gradients)
