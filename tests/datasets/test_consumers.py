"""Real trainers take a few steps on our exports. Opt-in: docs/export.md says how to run these."""

import math
import os

import datasets
import pytest

import synth

pytestmark = pytest.mark.skipif(
    not os.environ.get("SYNTH_TRAINERS"), reason="SYNTH_TRAINERS is not set"
)

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BRIEFLY = {"max_steps": 2, "per_device_train_batch_size": 2, "use_cpu": True, "bf16": False}
BRIEFLY |= {"report_to": "none", "save_strategy": "no", "gradient_checkpointing": False}


@pytest.fixture
def exported(tmp_path):
    def run(name, **options):
        synth.Generator(domain="arithmetic", steps=2, voice="terse").write(tmp_path / "data", 4)
        synth.export(tmp_path / "data", path := tmp_path / "out.parquet", format=name, **options)
        return datasets.load_dataset("parquet", data_files=str(path))["train"]

    return run


@pytest.mark.parametrize(("name", "chat"), [("preference", False), ("r-prm-dpo", True)])
def test_trls_dpo_trainer(exported, tmp_path, name, chat):
    import trl

    settings = trl.DPOConfig(str(tmp_path), **BRIEFLY)
    trainer = trl.DPOTrainer(MODEL, args=settings, train_dataset=exported(name, chat=chat))
    assert 0 < trainer.train().training_loss < math.inf


@pytest.mark.parametrize("name", ["r-prm-sft", "gprm-sft", "critic-sft"])
def test_trls_sft_trainer_learns_only_the_critique(exported, tmp_path, name):
    import trl

    rows = exported(name, chat=True)
    trainer = trl.SFTTrainer(MODEL, trl.SFTConfig(str(tmp_path), **BRIEFLY), train_dataset=rows)
    labels = trainer.data_collator([trainer.train_dataset[0]])["labels"][0]
    learnt = trainer.processing_class.decode(labels[labels >= 0], skip_special_tokens=True)
    assert learnt.strip() == rows[0]["completion"][0]["content"]
    assert 0 < trainer.train().training_loss < math.inf


def test_trls_grpo_trainer_calls_our_reward(exported, tmp_path):
    import trl

    from synth.rewards import verdict_reward

    options = {**BRIEFLY, "num_generations": 2, "max_completion_length": 16, "logging_steps": 1}
    settings = trl.GRPOConfig(str(tmp_path), **options)
    trainer = trl.GRPOTrainer(MODEL, verdict_reward, settings, train_dataset=exported("grpo"))
    trainer.train()
    rewards = [own["reward"] for own in trainer.state.log_history if "reward" in own]
    assert len(rewards) == 2 and all(0 <= reward <= 1 for reward in rewards)
