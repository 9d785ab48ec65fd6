"""The dataset folder: Parquet shards, a manifest and a dataset card."""
