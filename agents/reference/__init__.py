"""Referring expressions: choosing the features that single a landmark out, and finding the landmark that is meant."""
