#include "kernels/fft/plan_cache.h"

#include <list>
#include <mutex>

#include "kernels/fft/plan.h"

namespace stridewise::fft {
namespace {

constexpr size_t kMaxPlans = 64;
constexpr int64_t kMaxBytes = int64_t{128} << 20;

// Drops the plan that was used longest ago. A transform that is running keeps its own alive.
class PlanCache {
 public:
  struct Entry {
    PlanKey key;
    size_t precision;
    int64_t bytes;
    std::shared_ptr<const void> plan;
  };

  std::shared_ptr<const void> find(const PlanKey& key, size_t precision) {
    const std::scoped_lock lock(mutex_);
    return moveToFront(key, precision) ? entries_.front().plan : nullptr;
  }

  void add(const Entry& entry) {
    const std::scoped_lock lock(mutex_);
    if (entry.bytes > kMaxBytes || moveToFront(entry.key, entry.precision)) return;
    entries_.push_front(entry);
    bytes_ += entry.bytes;
    while (entries_.size() > kMaxPlans || bytes_ > kMaxBytes) {
      bytes_ -= entries_.back().bytes;
      entries_.pop_back();
    }
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    entries_.clear();
    bytes_ = 0;
  }

 private:
  bool moveToFront(const PlanKey& key, size_t precision) {
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
      if (entry->key != key || entry->precision != precision) continue;
      entries_.splice(entries_.begin(), entries_, entry);
      return true;
    }
    return false;
  }

  std::mutex mutex_;
  std::list<Entry> entries_;
  int64_t bytes_ = 0;
};

PlanCache& planCache() {
  // Never destroyed, since another thread may be transforming while the process exits.
  static auto* const cache = new PlanCache;
  return *cache;
}

}  // namespace

void emptyPlanCache() { planCache().clear(); }

template <class T>
std::shared_ptr<const Plan<T>> planFor(const PlanKey& key) {
  if (const auto known = planCache().find(key, sizeof(T))) {
    return std::static_pointer_cast<const Plan<T>>(known);
  }
  // Made outside the lock: it can take long, and a chirp asks for a plan of its own.
  auto plan = std::make_shared<const Plan<T>>(key);
  planCache().add({key, sizeof(T), plan->bytes(), plan});
  return plan;
}

template std::shared_ptr<const Plan<float>> planFor(const PlanKey&);
template std::shared_ptr<const Plan<double>> planFor(const PlanKey&);

}  // namespace stridewise::fft
